package org.dssflux.codec.form;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The values that an encoding writes itself. */
public enum Scalar {
    BOOL(2, boolean.class, 0),
    STRING(3, Object.class, 0),
    INT8(7, byte.class, 7),
    INT16(8, short.class, 15),
    INT32(9, int.class, 31),
    INT64(10, long.class, 63),
    UINT8(12, int.class, 8),
    UINT16(13, int.class, 16),
    UINT32(14, long.class, 32),
    UINT64(15, long.class, 64),
    FLOAT(16, float.class, 24),
    DOUBLE(17, double.class, 53);

    /** The id of its DSS type. */
    final int id;

    /** The type by which method handles pass it. */
    final Class<?> carrier;

    /** The bits of the largest whole number up to which it holds them all. */
    private final int exactBits;

    Scalar(int id, Class<?> carrier, int exactBits) {
        this.id = id;
        this.carrier = carrier;
        this.exactBits = exactBits;
    }

    /** Finds one by its name in a schema. */
    public static Optional<Scalar> called(String word) {
        return Stream.of(values()).filter(scalar -> scalar.word().equals(word)).findFirst();
    }

    /** Returns its name in a schema. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isInteger() {
        return exactBits > 0 && !isReal();
    }

    boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean isUnsigned() {
        return id >= UINT8.id && id <= UINT64.id;
    }

    /** Tells whether every value of another is one of this. */
    boolean holds(Scalar other) {
        return this == other
                || (other.exactBits > 0
                        && exactBits >= other.exactBits
                        && (isReal() || (other.isInteger() && (other.isUnsigned() || !isUnsigned()))));
    }
}
