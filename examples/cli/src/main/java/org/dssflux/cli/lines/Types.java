package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.Notation;
import org.dssflux.cli.json.Records;
import org.dssflux.cli.json.Scalars;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.buffer.TypeRegistry;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ValueType;
import org.jspecify.annotations.Nullable;

/** The types that message lines and schemas can name, each with the notation of its values. */
public final class Types {
    /** One pack call: <code>{"type", "values"}</code>. */
    static final Notation<Item<?>> ITEM = Notation.of(Types::writeItem, Types::readItem);

    /** A VALUE: <code>{"key", "type", "value"}</code>. */
    public static final Notation<KeyValue> VALUE = Notation.of(Types::writeKeyValue, Types::readKeyValue);

    private static final List<String> ITEM_FIELDS = List.of("type", "values");
    private static final Map<Integer, Notation<?>> NOTATIONS = new HashMap<>();
    private static TypeRegistry registry = TypeRegistry.builtIn();

    static {
        add(Scalars.BOOL, DssTypes.BOOL);
        add(Scalars.BYTE, DssTypes.BYTE);
        add(Scalars.INT8, DssTypes.INT8);
        add(Scalars.INT16, DssTypes.INT16);
        add(Scalars.INT32, DssTypes.INT32, DssTypes.INT, DssTypes.PID, DssTypes.STATUS);
        add(Scalars.INT64, DssTypes.INT64, DssTypes.TIME);
        add(Scalars.UINT8, DssTypes.UINT8, DssTypes.DATA_TYPE);
        add(Scalars.UINT16, DssTypes.UINT16);
        add(Scalars.UINT32, DssTypes.UINT32, DssTypes.UINT, DssTypes.JOBID, DssTypes.VPID);
        add(Scalars.UINT64, DssTypes.UINT64, DssTypes.SIZE);
        add(Scalars.FLOAT, DssTypes.FLOAT);
        add(Scalars.DOUBLE, DssTypes.DOUBLE);
        add(Scalars.STRING, DssTypes.NULLABLE_STRING);
        add(Scalars.HEX, DssTypes.BYTE_OBJECT);
        add(Scalars.NOTHING, DssTypes.NULL);
        add(Records.TIMEVAL, DssTypes.TIMEVAL);
        add(Records.NAME, DssTypes.NAME);
        add(Records.ENVAR, DssTypes.ENVAR);
        add(Records.PSTAT, DssTypes.PSTAT);
        add(Records.NODE_STAT, DssTypes.NODE_STAT);
        add(VALUE, DssTypes.VALUE);
        add(Notation.of(Types::writeBuffer, Types::readBuffer), DssTypes.BUFFER);
        OrteNotations.addTo(Types::add, VALUE);
        // PTR is only ever the payload of a VALUE.
        NOTATIONS.put(ValueType.PTR.id(), Scalars.NOTHING);
    }

    private Types() {}

    @SafeVarargs
    private static <T extends @Nullable Object> void add(Notation<T> notation, DssType<T>... types) {
        for (DssType<T> type : types) {
            NOTATIONS.put(type.id(), notation);
            if (registry.byId(type.id()).isEmpty()) {
                registry = registry.with(type);
            }
        }
    }

    static TypeRegistry registry() {
        return registry;
    }

    /** Returns the type with this name, in any letter case, or throws {@link IllegalArgumentException}. */
    static DssType<?> named(String name) {
        return registry.byName(name.strip()).orElseThrow(() -> {
            String known = registry.types().stream().map(DssType::name).sorted().collect(Collectors.joining(", "));
            return new IllegalArgumentException("unknown type \"" + name + "\"; use one of " + known);
        });
    }

    static DssType<?> named(Json name) {
        return name.checked(() -> named(name.string("the name of a type, such as \"int32\"")));
    }

    /** Returns the notation of a type's values. */
    @SuppressWarnings("unchecked") // add pairs only types and notations that agree.
    static <T extends @Nullable Object> Notation<T> notation(DssType<T> type) {
        return (Notation<T>) Objects.requireNonNull(NOTATIONS.get(type.id()), type.name());
    }

    /** Returns the notation of a VALUE's payload, which has the class that {@code type} names. */
    @SuppressWarnings("unchecked")
    public static Notation<@Nullable Object> notation(ValueType type) {
        return (Notation<@Nullable Object>) notation(DssTypes.payloadOf(type));
    }

    private static <T extends @Nullable Object> void writeItem(JsonGenerator out, Item<T> item) throws IOException {
        out.writeStartObject();
        out.writeStringField("type", item.type().name());
        notation(item.type()).list().writeField(out, "values", item.values());
        out.writeEndObject();
    }

    private static Item<?> readItem(Json json) {
        return readValues(named(json.object(ITEM_FIELDS).get("type")), json.get("values"));
    }

    private static <T extends @Nullable Object> Item<T> readValues(DssType<T> type, Json values) {
        return values.checked(() -> new Item<>(type, notation(type).list().read(values)));
    }

    @SuppressWarnings("NullAway") // It does not see that these notations take null.
    private static void writeKeyValue(JsonGenerator out, KeyValue entry) throws IOException {
        out.writeStartObject();
        Scalars.STRING.writeField(out, "key", entry.key());
        out.writeStringField("type", Json.wordOf(entry.type()));
        notation(entry.type()).writeField(out, "value", entry.value());
        out.writeEndObject();
    }

    private static KeyValue readKeyValue(Json json) {
        ValueType type =
                json.object(List.of("key", "type", "value")).get("type").word(ValueType.values());
        return new KeyValue(
                Scalars.STRING.read(json.get("key")), type, notation(type).read(json.get("value")));
    }

    private static void writeBuffer(JsonGenerator out, DssBuffer buffer) throws IOException {
        out.writeStartObject();
        Scalars.HEX.writeField(out, "hex", buffer.bytes());
        out.writeEndObject();
    }

    private static DssBuffer readBuffer(Json json) {
        Bytes bytes =
                Scalars.HEX.read(json.object(List.of("hex", "mode", "items")).get("hex"));
        Json mode = json.find("mode");
        DssBuffer buffer = new DssBuffer(mode == null ? Mode.of(bytes) : mode.word(Mode.values()), bytes);
        Payloads.checkItems(json, "hex", buffer, Reals.EXACT);
        return buffer;
    }
}
