package org.dssflux.codec.value;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key with a typed payload (VALUE).
 *
 * @param key the key
 * @param type the payload's type
 * @param value the payload, of the class that {@code type} names; null only for a null string
 */
public record KeyValue(
        @Nullable String key, ValueType type, @Nullable Object value) {
    /** Refuses a payload of another class, or outside the type's range. */
    public KeyValue {
        type.check(value);
    }

    /** Pairs a key with a STRING. */
    public static KeyValue of(String key, String value) {
        return new KeyValue(key, ValueType.STRING, value);
    }

    /** Pairs a key with a BOOL. */
    public static KeyValue of(String key, boolean value) {
        return new KeyValue(key, ValueType.BOOL, value);
    }

    /** Pairs a key with an INT32. */
    public static KeyValue of(String key, int value) {
        return new KeyValue(key, ValueType.INT32, value);
    }

    /** Pairs a key with an INT64. */
    public static KeyValue of(String key, long value) {
        return new KeyValue(key, ValueType.INT64, value);
    }

    /** Pairs a key with a DOUBLE. */
    public static KeyValue of(String key, double value) {
        return new KeyValue(key, ValueType.DOUBLE, value);
    }

    /** Pairs a key with a BYTE_OBJECT. */
    public static KeyValue of(String key, Bytes value) {
        return new KeyValue(key, ValueType.BYTE_OBJECT, value);
    }

    /** Returns the payload if it is of this class. */
    public <T> Optional<T> as(Class<T> javaClass) {
        return javaClass.isInstance(value) ? Optional.of(javaClass.cast(value)) : Optional.empty();
    }
}
