package org.dssflux.transport.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;

/** The notation of the scenario file, read into the API's values and written from them. */
final class ScenarioJson {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private ScenarioJson() {}

    static <T> List<T> list(JsonNode array, Function<JsonNode, T> each) {
        List<T> items = new ArrayList<>();
        array.forEach(item -> items.add(each.apply(item)));
        return items;
    }

    static <T> ArrayNode array(List<T> items, Function<T, JsonNode> each) {
        return JSON.arrayNode().addAll(items.stream().map(each).toList());
    }

    static ArrayNode strings(List<String> items) {
        return array(items, JSON::textNode);
    }

    /** Reads {@code cell.job.vpid}. Process names no longer have a cell. */
    static ProcessName process(String name) {
        return ProcessName.parse(name.substring(name.indexOf('.') + 1));
    }

    static List<Command> commands(JsonNode step) {
        return switch (step.path("op").asText()) {
            case "compound" ->
                list(step.path("steps"), ScenarioJson::commands).stream()
                        .flatMap(List::stream)
                        .toList();
            case "put" -> List.of(new Command.Put(selector(step), values(step.path("values"))));
            case "delete" -> List.of(Command.delete(selector(step)));
            case "delete_segment" ->
                List.of(Command.delete(Selector.of(step.path("segment").asText())));
            case "increment" -> List.of(Command.increment(selector(step).with(AddressMode.UNCHECKED)));
            case "decrement" -> List.of(Command.decrement(selector(step).with(AddressMode.UNCHECKED)));
            case "subscribe", "trigger" ->
                List.of(Command.subscribe(
                        list(step.path("subscriptions"), ScenarioJson::subscription),
                        list(step.path("triggers"), ScenarioJson::trigger)));
            case "unsubscribe" -> List.of(Command.unsubscribe(step.path("id").asInt()));
            case "cancel_trigger" ->
                List.of(Command.cancelTrigger(step.path("id").asInt()));
            case "cleanup_job" -> List.of(Command.cleanupJob(step.path("job").asLong()));
            case "cleanup_process" ->
                List.of(Command.cleanupProcess(process(step.path("process").asText())));
            default -> throw new IllegalArgumentException("unknown op in " + step);
        };
    }

    static Selector selector(JsonNode node) {
        return new Selector(
                node.path("segment").asText(),
                list(node.path("tokens"), JsonNode::asText),
                list(node.path("keys"), JsonNode::asText),
                modes(node));
    }

    private static Set<AddressMode> modes(JsonNode node) {
        return Set.copyOf(list(node.path("mode"), mode -> AddressMode.valueOf(mode.asText())));
    }

    private static Subscription subscription(JsonNode node) {
        return new Subscription(
                node.path("id").asInt(),
                node.path("name").textValue(),
                actions(node, Subscription.Action::valueOf),
                list(node.path("watch"), ScenarioJson::selector),
                null);
    }

    private static Trigger trigger(JsonNode node) {
        return new Trigger(
                node.path("id").asInt(),
                node.path("name").textValue(),
                actions(node, Trigger.Action::valueOf),
                list(
                        node.path("counters"),
                        group -> new Trigger.Counters(selector(group), values(group.path("values")))));
    }

    private static <A> Set<A> actions(JsonNode node, Function<String, A> named) {
        Set<A> actions = new HashSet<>();
        for (JsonNode action : node.path("actions")) {
            List<String> bits = switch (action.asText()) {
                case "VALUE_CHG" -> List.of("VALUE_CHG_TO", "VALUE_CHG_FRM");
                case "ALL" -> List.of("VALUE_CHG_TO", "VALUE_CHG_FRM", "ADD_ENTRY", "DEL_ENTRY");
                case "ALL_AT" -> List.of("AT_LEVEL", "ONE_SHOT", "INCLUDE_TRIG_CNTRS");
                case "ALL_CMP" -> List.of("CMP_LEVELS", "ONE_SHOT", "INCLUDE_TRIG_CNTRS");
                default -> List.of(action.asText());
            };
            bits.forEach(bit -> actions.add(named.apply(bit)));
        }
        return actions;
    }

    static List<KeyValue> values(JsonNode array) {
        return list(array, ScenarioJson::value);
    }

    private static KeyValue value(JsonNode node) {
        String key = node.path("key").asText();
        String typeName = node.path("type").asText();
        JsonNode value = node.path("value");
        if (typeName.equals("undef")) {
            return Entry.undefined(key);
        }
        if (typeName.equals("bytes")) {
            return KeyValue.of(key, Bytes.fromHex(value.asText()));
        }
        ValueType type = ValueType.valueOf(typeName.toUpperCase(Locale.ROOT));
        Object payload = switch (type) {
            case STRING -> value.textValue();
            case BOOL -> value.asBoolean();
            case BYTE, INT8 -> (byte) value.asInt();
            case INT16 -> (short) value.asInt();
            case INT, INT32, PID, UINT8, UINT16 -> value.asInt();
            default -> value.bigIntegerValue().longValue();
        };
        return new KeyValue(key, type, payload);
    }

    static Entry entry(JsonNode node) {
        return new Entry(value(node), 0, false, false);
    }

    static Container container(JsonNode node) {
        return new Container(
                node.path("segment").textValue(),
                list(node.path("tokens"), JsonNode::asText),
                list(node.path("values"), ScenarioJson::entry),
                modes(node));
    }

    static Notification.Block block(JsonNode node) {
        return new Notification.Block(
                id(node),
                node.path("name").textValue(),
                list(node.path("containers"), each -> new Change(Change.Kind.EXISTING, 0, container(each))));
    }

    static Notification message(JsonNode node) {
        return new Notification(
                Notification.Kind.valueOf(node.path("kind").asText().toUpperCase(Locale.ROOT)),
                0,
                id(node),
                node.path("name").textValue(),
                list(node.path("data"), ScenarioJson::block));
    }

    private static Integer id(JsonNode node) {
        return node.has("id") ? node.get("id").asInt() : null;
    }

    static JsonNode write(Container container) {
        ObjectNode node = JSON.objectNode();
        if (container.segment() != null) {
            node.put("segment", container.segment());
        }
        if (!container.tokens().isEmpty()) {
            node.set("tokens", strings(container.tokens()));
        }
        return node.set("values", array(container.entries(), entry -> write(entry.keyValue())));
    }

    private static JsonNode write(KeyValue entry) {
        ObjectNode node = JSON.objectNode()
                .put("key", entry.key())
                .put("type", entry.type().name().toLowerCase(Locale.ROOT));
        Object value = entry.value();
        return switch (entry.type()) {
            case PTR -> node.put("type", "undef").putNull("value");
            case BYTE_OBJECT -> node.put("type", "bytes").put("value", ((Bytes) value).toHex());
            case BYTE -> node.put("value", Byte.toUnsignedInt((Byte) value));
            case SIZE, UINT64 -> node.put("value", new BigInteger(Long.toUnsignedString((Long) value)));
            default -> node.putPOJO("value", value);
        };
    }

    static JsonNode write(String to, Notification message) {
        return labelled(message.id(), message.name())
                .put("to", to)
                .put("kind", message.kind().name().toLowerCase(Locale.ROOT))
                .set(
                        "data",
                        array(
                                message.blocks(),
                                block -> labelled(block.id(), block.name())
                                        .set(
                                                "containers",
                                                array(block.changes(), change -> write(change.container())))));
    }

    private static ObjectNode labelled(Integer id, String name) {
        ObjectNode node = JSON.objectNode();
        if (id != null) {
            node.put("id", id);
        }
        return name == null ? node : node.put("name", name);
    }
}
