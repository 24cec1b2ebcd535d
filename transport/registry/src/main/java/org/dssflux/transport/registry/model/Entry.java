package org.dssflux.transport.registry.model;

import java.util.Locale;
import java.util.Objects;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A stored key and value.
 *
 * @param keyValue the key, which is never null, and the value
 * @param revision the revision of the change that wrote this value
 * @param ephemeral whether it goes when its writer's session ends
 * @param hidden whether only its size is to be shown
 */
public record Entry(KeyValue keyValue, long revision, boolean ephemeral, boolean hidden) {
    /** Refuses a null key. */
    public Entry {
        Objects.requireNonNull(keyValue.key(), "key");
    }

    /** Returns a key without a value, to put. It equals nothing, and dumps call its type undefined. */
    public static KeyValue undefined(String key) {
        return new KeyValue(key, ValueType.PTR, Nothing.NOTHING);
    }

    /** Returns the key. */
    public String key() {
        return Objects.requireNonNull(keyValue.key());
    }

    /**
     * Returns the value.
     *
     * @throws RegistryException with UNSUPPORTED if there is none of this class
     */
    public <T> T value(Class<T> javaClass) {
        return keyValue.as(javaClass)
                .orElseThrow(() -> new RegistryException(
                        RegistryException.Reason.UNSUPPORTED,
                        "key \"" + Text.printable(key()) + "\" holds no " + javaClass.getSimpleName() + "; its type is "
                                + keyValue.type()));
    }

    /** Returns the bytes that the value counts for in the size report. */
    public long valueSize() {
        Object value = keyValue.value();
        return switch (keyValue.type()) {
            case PTR -> 0;
            case BOOL, BYTE, INT8, UINT8, PERSIST, SCOPE, DATA_RANGE, PROC_STATE -> 1;
            case INT16, UINT16 -> 2;
            case INT, UINT, INT32, UINT32, PID, STATUS, INFO_DIRECTIVES -> 4;
            case INT64, UINT64, SIZE, NAME -> 8;
            case TIMEVAL -> 16;
            case STRING -> value == null ? 0 : Text.toBytes((String) value).length;
            case BYTE_OBJECT -> value(Bytes.class).size();
            case FLOAT, DOUBLE -> packedSize(realText(value(Number.class).doubleValue()));
            case ENVAR ->
                packedSize(value(EnvVar.class).name())
                        + packedSize(value(EnvVar.class).value())
                        + 1;
        };
    }

    private static String realText(double real) {
        if (Double.isFinite(real)) {
            return String.format(Locale.ROOT, "%f", real);
        }
        return real < 0 ? "-inf" : "inf";
    }

    private static long packedSize(@Nullable String text) {
        return text == null ? 4 : 5L + Text.toBytes(text).length;
    }

    @Override
    public String toString() {
        String shown = hidden ? "(" + valueSize() + " hidden bytes)" : String.valueOf(keyValue.value());
        return Text.printable(key() + "=" + shown) + "@" + revision;
    }
}
