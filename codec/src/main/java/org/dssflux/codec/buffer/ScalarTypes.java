package org.dssflux.codec.buffer;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dssflux.codec.form.BadValue;
import org.dssflux.codec.form.Scalar;

/** The DSS type of each {@link Scalar}, and back. */
final class ScalarTypes {
    private static final Map<Scalar, DssType<?>> TYPES = new EnumMap<>(Stream.of(Scalar.values())
            .collect(Collectors.<Scalar, Scalar, DssType<?>>toMap(
                    scalar -> scalar,
                    scalar -> TypeRegistry.builtIn().byName(scalar.word()).orElseThrow())));

    private ScalarTypes() {}

    static DssType<?> of(Scalar scalar) {
        return Objects.requireNonNull(TYPES.get(scalar));
    }

    static Optional<Scalar> scalarOf(DssType<?> type) {
        return Scalar.called(type.name()).filter(scalar -> of(scalar) == type);
    }

    @SuppressWarnings("unchecked") // A form's array has the element that it says.
    static ArrayType<Object> arrayOf(Scalar element) {
        ArrayType<?> type = switch (element) {
            case INT8 -> DssTypes.INT8_ARRAY;
            case INT16 -> DssTypes.INT16_ARRAY;
            case INT32 -> DssTypes.INT32_ARRAY;
            case INT64 -> DssTypes.INT64_ARRAY;
            case FLOAT -> DssTypes.FLOAT_ARRAY;
            case DOUBLE -> DssTypes.DOUBLE_ARRAY;
            default -> throw new IllegalArgumentException("there are no arrays of " + element);
        };
        return (ArrayType<Object>) type;
    }

    /** Refuses a number outside the range of the fixed-width type {@code id}. */
    static long checked(long value, int id) {
        int spare = Long.SIZE - 8 * TypeIds.width(id);
        if ((TypeIds.isSigned(id) ? value << spare >> spare : value << spare >>> spare) != value) {
            throw outOfRange(value, id);
        }
        return value;
    }

    private static BadValue outOfRange(long value, int id) {
        return BadValue.invalid("a number that fits " + TypeIds.describe(id), Long.toString(value));
    }
}
