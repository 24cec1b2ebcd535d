package org.dssflux.transport.orte;

import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.DATA_TYPE;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.DssTypes.VPID;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ValueType;
import org.jspecify.annotations.Nullable;

/** ATTR on the wire: a key, a type id, and a field of that type. */
final class AttributeFormat {
    private static final Map<Integer, ValueType> VALUE_TYPES =
            Arrays.stream(ValueType.values()).collect(Collectors.toUnmodifiableMap(ValueType::id, type -> type));

    /** Described, a byte object has no tag of its own, so the type id before it reads as one. */
    private static final DssType<Bytes> TYPE_ID_AND_BYTES =
            BYTE_OBJECT.alias(UINT8.id(), UINT8.name()).alias(DATA_TYPE.id(), DATA_TYPE.name());

    private AttributeFormat() {}

    static DssType<?> typeOf(int id) {
        if (id == JOBID.id() || id == VPID.id()) {
            return id == JOBID.id() ? JOBID : VPID;
        }
        return DssTypes.payloadOf(valueType(id));
    }

    static void check(int id, @Nullable Object value) {
        var unused = new KeyValue(null, valueType(id), value);
    }

    private static ValueType valueType(int id) {
        ValueType type = id == JOBID.id() || id == VPID.id() ? ValueType.UINT32 : VALUE_TYPES.get(id);
        if (type == null) {
            throw new IllegalArgumentException("an attribute cannot hold type " + id);
        }
        return type;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // An attribute has checked its value against its type.
    static void write(DssWriter out, Attribute attribute) {
        out.writeField(UINT16, attribute.key());
        if (out.mode() == Mode.DESCRIBED && attribute.value() instanceof Bytes bytes) {
            out.writeField(TYPE_ID_AND_BYTES, bytes);
            return;
        }
        out.writeField(DATA_TYPE, attribute.typeId());
        if (attribute.typeId() != ValueType.PTR.id()) {
            out.writeField((DssType<@Nullable Object>) attribute.type(), attribute.value());
        }
    }

    static Attribute read(DssReader in) {
        int key = in.readField(UINT16);
        if (in.mode() == Mode.DESCRIBED) {
            try {
                return new Attribute(key, BYTE_OBJECT.id(), in.readField(TYPE_ID_AND_BYTES));
            } catch (DssFormatException otherType) {
                // The reader has not moved.
            }
        }
        int id = in.readField(DATA_TYPE);
        return new Attribute(key, id, id == ValueType.PTR.id() ? Nothing.NOTHING : in.readField(typeOf(id)));
    }
}
