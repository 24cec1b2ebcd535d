package org.dssflux.codec.buffer;

import java.util.Comparator;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.jspecify.annotations.Nullable;

/** The order of values that are not integers. */
final class ValueOrder {
    @SuppressWarnings("NullAway") // A null payload goes to NULLABLE_STRING.
    private static final Comparator<KeyValue> KEY_VALUES = Comparator.comparing(
                    KeyValue::key, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
            .thenComparing(KeyValue::type)
            .thenComparing(
                    (first, second) -> KeyValueType.payloadType(first.type()).compare(first.value(), second.value()));

    private ValueOrder() {}

    @SuppressWarnings("unchecked")
    static <T extends @Nullable Object> int compare(DssType<T> type, T first, T second) {
        if (first == null || second == null) {
            return Boolean.compare(first != null, second != null);
        }
        if (first instanceof KeyValue entry) {
            return KEY_VALUES.compare(entry, (KeyValue) second);
        }
        if (first instanceof Comparable<?> comparable) {
            return ((Comparable<T>) comparable).compareTo(second);
        }
        return packed(type, first).compareTo(packed(type, second));
    }

    private static <T extends @Nullable Object> Bytes packed(DssType<T> type, T value) {
        return new DssWriter(Mode.PLAIN, Reals.EXACT)
                .writeField(type, value)
                .unload()
                .bytes();
    }
}
