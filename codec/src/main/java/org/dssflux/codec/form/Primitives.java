package org.dssflux.codec.form;

import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Java types that are scalars, or arrays of them. */
final class Primitives {
    private record Primitive(Scalar scalar, Function<String, ?> parser) {}

    private static final Map<Class<?>, Primitive> BY_BOX = Map.of(
            Boolean.class, new Primitive(Scalar.BOOL, Primitives::truth),
            Byte.class, new Primitive(Scalar.INT8, Byte::valueOf),
            Short.class, new Primitive(Scalar.INT16, Short::valueOf),
            Integer.class, new Primitive(Scalar.INT32, Integer::valueOf),
            Long.class, new Primitive(Scalar.INT64, Long::valueOf),
            Float.class, new Primitive(Scalar.FLOAT, Float::valueOf),
            Double.class, new Primitive(Scalar.DOUBLE, Double::valueOf),
            String.class, new Primitive(Scalar.STRING, text -> text));

    private Primitives() {}

    static Class<?> boxOf(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    static @Nullable Form formOf(Class<?> type) {
        boolean isArray = type.isArray() && type.componentType().isPrimitive();
        Primitive known = BY_BOX.get(boxOf(isArray ? type.componentType() : type));
        if (known == null || (isArray && known.scalar() == Scalar.BOOL)) {
            return null;
        }
        return isArray ? new Form.Numbers(known.scalar()) : new Form.Leaf(known.scalar());
    }

    static Optional<Function<String, ?>> parserOf(Class<?> type) {
        return Optional.ofNullable(BY_BOX.get(boxOf(type))).map(Primitive::parser);
    }

    private static Boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("expected true or false");
        }
        return text.equals("true");
    }
}
