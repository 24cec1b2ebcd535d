package org.dssflux.codec.form;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A class with its type arguments filled in. An array has its component as its one argument. */
record JavaType(Class<?> raw, List<JavaType> arguments) {
    /** What a type variable is if nothing says more. */
    static final JavaType UNKNOWN = new JavaType(Object.class, List.of());

    static JavaType of(java.lang.reflect.Type type) {
        return UNKNOWN.resolve(type);
    }

    /** Returns a type that is written inside this one, with this one's arguments in place of its variables. */
    JavaType resolve(java.lang.reflect.Type type) {
        if (type instanceof ParameterizedType generic) {
            return new JavaType(
                    (Class<?>) generic.getRawType(),
                    Stream.of(generic.getActualTypeArguments())
                            .map(this::resolve)
                            .toList());
        } else if (type instanceof GenericArrayType array) {
            return resolve(array.getGenericComponentType()).array();
        } else if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        } else if (type instanceof TypeVariable<?> variable) {
            JavaType given = argument(List.of(raw.getTypeParameters()).indexOf(variable));
            return given.equals(UNKNOWN) && variable.getBounds()[0] instanceof Class<?> bound ? resolve(bound) : given;
        }
        Class<?> plain = (Class<?>) type;
        return plain.isArray() ? resolve(plain.componentType()).array() : new JavaType(plain, List.of());
    }

    private JavaType array() {
        return new JavaType(raw.arrayType(), List.of(this));
    }

    JavaType argument(int index) {
        return index >= 0 && index < arguments.size() ? arguments.get(index) : UNKNOWN;
    }

    /** Returns a direct subtype with the arguments that make it a subtype of this one. */
    JavaType subtype(Class<?> subclass) {
        Map<java.lang.reflect.Type, JavaType> bound = new HashMap<>();
        Stream.concat(Stream.ofNullable(subclass.getGenericSuperclass()), Stream.of(subclass.getGenericInterfaces()))
                .forEach(parent -> bind(parent, bound));
        return new JavaType(
                subclass,
                Stream.of(subclass.getTypeParameters())
                        .map(variable -> bound.getOrDefault(variable, UNKNOWN))
                        .toList());
    }

    private void bind(java.lang.reflect.Type pattern, Map<java.lang.reflect.Type, JavaType> bound) {
        if (pattern instanceof TypeVariable) {
            bound.put(pattern, this);
        } else if (pattern instanceof ParameterizedType generic && generic.getRawType() == raw) {
            java.lang.reflect.Type[] patterns = generic.getActualTypeArguments();
            for (int i = 0; i < patterns.length; i++) {
                argument(i).bind(patterns[i], bound);
            }
        }
    }

    /** Returns how deep its arguments nest. */
    int depth() {
        return 1 + arguments.stream().mapToInt(JavaType::depth).max().orElse(0);
    }
}
