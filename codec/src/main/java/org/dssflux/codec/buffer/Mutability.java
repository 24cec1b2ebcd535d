package org.dssflux.codec.buffer;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/** Whether a value, or anything in it, can be changed. A value ranks as the worst of its parts. */
enum Mutability {
    IMMUTABLE,
    /** It shows no way to change it, but may have one. */
    UNKNOWN,
    MUTABLE;

    private static final Set<Class<?>> SCALARS = Set.of(
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            String.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            Bytes.class);

    /** The JDK has no type for these. A view such as {@code unmodifiableList} is one too. */
    private static final Pattern READ_ONLY_COLLECTION = Pattern.compile(
            "java\\.util\\.(ImmutableCollections|Collections\\$(Empty|Singleton|Unmodifiable|Copies)).*");

    static Mutability of(@Nullable Object value) {
        if (value == null || value instanceof Enum) {
            return IMMUTABLE;
        }
        Class<?> type = value.getClass();
        if (SCALARS.contains(type) || type.getPackageName().equals("java.time")) {
            return IMMUTABLE;
        } else if (type.isArray()) {
            return Array.getLength(value) == 0 ? IMMUTABLE : MUTABLE;
        } else if (value instanceof Optional<?> optional) {
            return of(optional.orElse(null));
        } else if (value instanceof Collection<?> elements) {
            return ofCollection(type, elements.stream());
        } else if (value instanceof Map<?, ?> map) {
            return ofCollection(type, Stream.concat(map.keySet().stream(), map.values().stream()));
        } else if (type.isRecord()) {
            return worst(Stream.of(type.getRecordComponents()).map(part -> ofComponent(value, part.getAccessor())));
        }
        return Stream.of(type.getMethods()).anyMatch(Mutability::isSetter)
                        || Stream.of(type.getFields()).anyMatch(field -> isAssignable(field.getModifiers()))
                ? MUTABLE
                : UNKNOWN;
    }

    private static boolean isSetter(Method method) {
        return method.getReturnType() == void.class
                && !Modifier.isStatic(method.getModifiers())
                && method.getName().startsWith("set");
    }

    private static boolean isAssignable(int modifiers) {
        return !Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers);
    }

    private static Mutability ofCollection(Class<?> type, Stream<?> parts) {
        boolean readOnly = READ_ONLY_COLLECTION.matcher(type.getName()).matches();
        if (!readOnly && type.getName().startsWith("java.util.")) {
            return MUTABLE;
        }
        return worst(Stream.concat(Stream.of(readOnly ? IMMUTABLE : UNKNOWN), parts.map(Mutability::of)));
    }

    private static Mutability ofComponent(Object record, Method accessor) {
        try {
            return accessor.trySetAccessible() ? of(accessor.invoke(record)) : UNKNOWN;
        } catch (ReflectiveOperationException e) {
            return UNKNOWN;
        }
    }

    private static Mutability worst(Stream<Mutability> parts) {
        return parts.max(Comparator.naturalOrder()).orElse(IMMUTABLE);
    }
}
