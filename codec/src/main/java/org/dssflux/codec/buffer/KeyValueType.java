package org.dssflux.codec.buffer;

import java.util.Objects;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ValueType;
import org.jspecify.annotations.Nullable;

/** VALUE: a key, the payload's type id, and the payload. */
final class KeyValueType extends SimpleType<KeyValue> {
    /** How a payload is written: as a field of {@code wire}, or for two of them without its tag. */
    private record Payload(ValueType type, DssType<@Nullable Object> wire, boolean tagged) {}

    private static final @Nullable Payload[] BY_ID = new Payload[256];

    static {
        for (ValueType type : ValueType.values()) {
            BY_ID[type.id()] =
                    new Payload(type, wireType(type), type != ValueType.BYTE_OBJECT && type != ValueType.PTR);
        }
    }

    KeyValueType() {
        super(
                26,
                "value",
                Layout.of(Layout.SIZED, Layout.TAG, Layout.number(1, KeyValueType::payloadLayout)),
                Overhead.OBJECT + Overhead.SLOT + 2 * Overhead.STRING);
    }

    /** Returns the type whose values are this payload's. */
    static DssType<@Nullable Object> payloadType(ValueType type) {
        return Objects.requireNonNull(BY_ID[type.id()]).wire();
    }

    @SuppressWarnings("unchecked") // KeyValue checks each payload's class.
    private static DssType<@Nullable Object> wireType(ValueType type) {
        DssType<?> wire = switch (type) {
            case BYTE -> DssTypes.BYTE;
            case BOOL -> DssTypes.BOOL;
            case STRING -> DssTypes.NULLABLE_STRING;
            case SIZE -> DssTypes.SIZE;
            case PID -> DssTypes.PID;
            case INT, STATUS -> DssTypes.INT;
            case INT8 -> DssTypes.INT8;
            case INT16 -> DssTypes.INT16;
            case INT32 -> DssTypes.INT32;
            case INT64 -> DssTypes.INT64;
            case UINT -> DssTypes.UINT;
            case UINT8, PERSIST, SCOPE, DATA_RANGE, PROC_STATE -> DssTypes.UINT8;
            case UINT16 -> DssTypes.UINT16;
            case UINT32, INFO_DIRECTIVES -> DssTypes.UINT32;
            case UINT64 -> DssTypes.UINT64;
            case FLOAT -> DssTypes.FLOAT;
            case DOUBLE -> DssTypes.DOUBLE;
            case TIMEVAL -> DssTypes.TIMEVAL;
            case BYTE_OBJECT -> DssTypes.BYTE_OBJECT;
            case PTR -> SimpleType.of(28, "ptr", Layout.EMPTY, 0, (out, nothing) -> {}, in -> Nothing.NOTHING);
            case NAME -> DssTypes.NAME;
            case ENVAR -> DssTypes.ENVAR;
        };
        return (DssType<@Nullable Object>) wire;
    }

    private static Layout payloadLayout(int id) {
        Payload payload = BY_ID[id];
        if (payload == null) {
            return Layout.ASK_READER;
        }
        return payload.tagged() ? payload.wire().fieldLayout() : payload.wire().bodyLayout(1);
    }

    @Override
    @SuppressWarnings("NullAway") // A null payload goes to NULLABLE_STRING.
    void writeValue(Output out, KeyValue entry) {
        Payload payload = Objects.requireNonNull(BY_ID[entry.type().id()]);
        out.string(entry.key());
        out.tag(TypeIds.UINT8);
        out.int8(entry.type().id());
        if (payload.tagged()) {
            out.tag(payload.wire().id());
        }
        payload.wire().writeOne(out, entry.value());
    }

    @Override
    public KeyValue readValue(Input in) {
        String key = in.nullableString();
        in.tag(TypeIds.UINT8);
        int id = in.uint8();
        Payload payload = BY_ID[id];
        if (in.starved) {
            return Input.unread();
        }
        if (payload == null) {
            throw in.fault(Reason.MISMATCH, 1, "a type that a VALUE can hold", TypeIds.describe(id));
        }
        if (in.described && payload.tagged()) {
            in.tag(payload.wire().id());
        }
        if (payload.type() == ValueType.ENVAR) {
            // This type's own overhead allows for a payload of one string.
            in.charge(Overhead.ENVAR - Overhead.STRING);
        }
        Object value = payload.wire().readOne(in);
        return in.starved ? Input.unread() : new KeyValue(key, payload.type(), value);
    }
}
