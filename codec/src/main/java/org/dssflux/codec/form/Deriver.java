package org.dssflux.codec.form;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dssflux.codec.Default;

/** Finds the form of a Java type, by reflection. It looks only at classes that the type itself names. */
public final class Deriver {
    private static final int MAX_TYPE_DEPTH = 12;

    private final Map<Class<?>, Supplier<Form>> given;
    private final MethodHandles.Lookup lookup;
    private final boolean admitsNull;
    private final Map<JavaType, Definition> definitions = new HashMap<>();

    /**
     * Creates a deriver for one type.
     *
     * @param given the forms of classes for which a user has a codec
     * @param admitsNull false for records whose constructors refuse null, so that their forms need no place for it
     */
    public Deriver(Map<Class<?>, Supplier<Form>> given, MethodHandles.Lookup lookup, boolean admitsNull) {
        this.given = given;
        this.lookup = lookup;
        this.admitsNull = admitsNull;
    }

    /**
     * Returns the form of a record or a sealed interface. Any other type becomes a record with the one component {@code value}.
     *
     * @throws IllegalArgumentException with the path and the cure, if a part of it is not supported
     */
    public Form root(java.lang.reflect.Type type) {
        JavaType whole = JavaType.of(type);
        Form form = present(whole, whole.raw().getSimpleName());
        if (form instanceof Product || form instanceof Cases) {
            return form;
        }
        return Product.around(form);
    }

    private Form nullable(JavaType type, String path) {
        Form form = present(type, path);
        return admitsNull && !type.raw().isPrimitive() ? form.orNull() : form;
    }

    private Form present(JavaType type, String path) {
        Class<?> raw = type.raw();
        Supplier<Form> usersOwn = given.get(Primitives.boxOf(raw));
        if (usersOwn != null) {
            return usersOwn.get();
        } else if (type.depth() > MAX_TYPE_DEPTH) {
            throw unsupported(path, "its type arguments nest more than " + MAX_TYPE_DEPTH + " deep");
        }
        Form simple = KnownForms.of(Primitives.boxOf(raw))
                .map(known -> known.form().get())
                .orElseGet(() -> Primitives.formOf(raw));
        if (simple != null) {
            return simple;
        } else if (raw.isArray()) {
            return new Form.Many(raw, nullable(type.argument(0), path + "[]"));
        } else if (raw == Optional.class) {
            return new Form.Many(raw, present(type.argument(0), path));
        } else if (isList(raw) || isSet(raw)) {
            return new Form.Many(isList(raw) ? List.class : Set.class, nullable(type.argument(0), path + "[]"));
        } else if (isMap(raw)) {
            return new Form.Pairs(
                    nullable(type.argument(0), path + "[].key"), nullable(type.argument(1), path + "[].value"), true);
        }
        Definition known = definitions.get(type);
        return known != null ? known : define(type, path);
    }

    static boolean isList(Class<?> type) {
        return type == List.class || type == ArrayList.class;
    }

    static boolean isSet(Class<?> type) {
        return type == Set.class || type == HashSet.class || type == LinkedHashSet.class;
    }

    static boolean isMap(Class<?> type) {
        return type == Map.class || type == HashMap.class || type == LinkedHashMap.class;
    }

    private Definition define(JavaType type, String path) {
        Class<?> raw = type.raw();
        if (raw.isEnum()) {
            return remember(type, checked(path, () -> Constants.of(raw)));
        } else if (raw.isRecord()) {
            return record(type, path);
        } else if (isAbstractSealed(raw)) {
            return sealed(type, path);
        } else if (raw == Object.class) {
            throw unsupported(
                    path,
                    "it is Object, or a generic type without its arguments; name the type, or use a sealed interface");
        } else if (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)) {
            throw unsupported(
                    path, raw.getName() + " would not arrive as it was sent; declare it as a List, a Set or a Map");
        }
        throw unsupported(
                path,
                raw.getName() + " is no record, enum or sealed interface; make it one, or give it a codec with "
                        + "Derivation.defaults().withCodec(" + raw.getSimpleName() + ".class, codec)");
    }

    private <D extends Definition> D remember(JavaType type, D definition) {
        definitions.put(type, definition);
        return definition;
    }

    private Product record(JavaType type, String path) {
        Product product = remember(type, new Product(type.raw().getSimpleName(), false));
        RecordAccess access = RecordAccess.of(type.raw(), lookup);
        List<Product.Member> members = new ArrayList<>();
        for (RecordComponent component : type.raw().getRecordComponents()) {
            String place = path + "." + component.getName();
            JavaType declared = type.resolve(component.getGenericType());
            Form form = nullable(declared, place);
            members.add(checked(
                    place,
                    () -> new Product.Member(
                            Label.of(component.getName(), component),
                            form,
                            access.getter(component),
                            Fallbacks.of(declared.raw(), component.getAnnotation(Default.class)))));
        }
        return checked(path, () -> {
            product.define(members, access.constructor());
            return product;
        });
    }

    private Cases sealed(JavaType type, String path) {
        Cases cases = remember(type, new Cases(type.raw().getSimpleName()));
        List<JavaType> subtypes = leavesOf(type).distinct().toList();
        // The order of permitted subclasses is up to the compiler, so a case's number follows its name.
        Map<String, JavaType> byName = new TreeMap<>();
        for (JavaType subtype : subtypes) {
            if (byName.put(caseName(subtype.raw(), type.raw()), subtype) != null) {
                throw unsupported(
                        path, "two of its cases are called " + caseName(subtype.raw(), type.raw()) + "; rename one");
            }
        }
        List<Cases.Case> all = new ArrayList<>();
        byName.forEach((name, subtype) -> all.add(new Cases.Case(
                checked(path, () -> Label.of(name, subtype.raw())),
                present(subtype, path + "(" + name + ")"),
                subtype.raw()::isInstance)));
        return checked(path, () -> {
            cases.define(all);
            return cases;
        });
    }

    private Stream<JavaType> leavesOf(JavaType type) {
        return isAbstractSealed(type.raw()) && !given.containsKey(type.raw())
                ? Stream.of(type.raw().getPermittedSubclasses())
                        .map(type::subtype)
                        .flatMap(this::leavesOf)
                : Stream.of(type);
    }

    private static boolean isAbstractSealed(Class<?> type) {
        return type.isSealed() && !type.isEnum() && Modifier.isAbstract(type.getModifiers());
    }

    /**
     * A case inside a sealed type of its own, such as {@code OrderEvent.Created}, has that type in its name. No name depends on the
     * other cases, so adding one renames none.
     */
    private static String caseName(Class<?> type, Class<?> sealed) {
        Class<?> outer = type.getEnclosingClass();
        return outer != null && outer != sealed && sealed.isAssignableFrom(outer) && outer.isAssignableFrom(type)
                ? outer.getSimpleName() + "." + type.getSimpleName()
                : type.getSimpleName();
    }

    private static <T> T checked(String path, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("cannot derive a codec for " + path + ": " + e.getMessage(), e);
        }
    }

    private static IllegalArgumentException unsupported(String path, String why) {
        return new IllegalArgumentException("cannot derive a codec for " + path + ": " + why);
    }
}
