package org.dssflux.codec.value;

import org.jspecify.annotations.Nullable;

/** The payloads that a {@link KeyValue} can hold, each with its Java class. */
public enum ValueType {
    /** A {@link Byte}. */
    BYTE(1, Byte.class),
    /** A {@link Boolean}. */
    BOOL(2, Boolean.class),
    /** A {@link String}, or null. */
    STRING(3, String.class),
    /** A {@link Long} with the unsigned bits. */
    SIZE(4, Long.class),
    /** An {@link Integer}. */
    PID(5, Integer.class),
    /** An {@link Integer}. */
    INT(6, Integer.class),
    /** A {@link Byte}. */
    INT8(7, Byte.class),
    /** A {@link Short}. */
    INT16(8, Short.class),
    /** An {@link Integer}. */
    INT32(9, Integer.class),
    /** A {@link Long}. */
    INT64(10, Long.class),
    /** A {@link Long} of 32 unsigned bits. */
    UINT(11, Long.class, 32),
    /** An {@link Integer} of 8 unsigned bits. */
    UINT8(12, Integer.class, 8),
    /** An {@link Integer} of 16 unsigned bits. */
    UINT16(13, Integer.class, 16),
    /** A {@link Long} of 32 unsigned bits. */
    UINT32(14, Long.class, 32),
    /** A {@link Long} with the unsigned bits. */
    UINT64(15, Long.class),
    /** A {@link Float}. */
    FLOAT(16, Float.class),
    /** A {@link Double}. */
    DOUBLE(17, Double.class),
    /** A {@link Timeval}. */
    TIMEVAL(18, Timeval.class),
    /** {@link Bytes}. */
    BYTE_OBJECT(20, Bytes.class),
    /** {@link Nothing}: a pointer means nothing to another process. */
    PTR(28, Nothing.class),
    /** A {@link ProcessName}. */
    NAME(29, ProcessName.class),
    /** An {@link Integer}. */
    STATUS(32, Integer.class),
    /** An {@link Integer} of 8 unsigned bits. C writes this but cannot read it. */
    PERSIST(33, Integer.class, 8),
    /** An {@link Integer} of 8 unsigned bits. C writes this but cannot read it. */
    SCOPE(34, Integer.class, 8),
    /** An {@link Integer} of 8 unsigned bits. C writes this but cannot read it. */
    DATA_RANGE(35, Integer.class, 8),
    /** A {@link Long} of 32 unsigned bits. C writes this but cannot read it. */
    INFO_DIRECTIVES(36, Long.class, 32),
    /** An {@link Integer} of 8 unsigned bits. C writes this but cannot read it. */
    PROC_STATE(37, Integer.class, 8),
    /** An {@link EnvVar}. */
    ENVAR(39, EnvVar.class);

    private final int id;
    private final Class<?> javaClass;
    private final int unsignedBits;

    ValueType(int id, Class<?> javaClass) {
        this(id, javaClass, 0);
    }

    ValueType(int id, Class<?> javaClass, int unsignedBits) {
        this.id = id;
        this.javaClass = javaClass;
        this.unsignedBits = unsignedBits;
    }

    /** Returns the DSS type id. */
    public int id() {
        return id;
    }

    void check(@Nullable Object value) {
        if (value == null ? this != STRING : value.getClass() != javaClass) {
            throw new IllegalArgumentException(
                    "a payload of type " + this + " must be a " + javaClass.getSimpleName() + ", but is "
                            + (value == null ? "null" : "a " + value.getClass().getSimpleName()));
        }
        if (unsignedBits > 0 && value instanceof Number number) {
            RangeChecks.unsigned(name(), number.longValue(), unsignedBits);
        }
    }
}
