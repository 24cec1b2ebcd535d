package org.dssflux.cli.orte;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.value.ValueType;

/** Puts a message line's items under the names that expected.json gives them, and compares the two. */
final class CaptureFields {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final Deque<JsonNode> items = new ArrayDeque<>();
    private final ObjectNode fields = JSON.objectNode();

    private CaptureFields(JsonNode items) {
        items.forEach(this.items::add);
    }

    static void assertSame(JsonNode line, JsonNode expected) {
        String[] types = {"", "ident", "probe", "ping", "user"};
        assertThat(line.get("type").asText())
                .isEqualTo(types[expected.get("type").asInt()]);
        assertThat(respell(line.get("origin"))).isEqualTo(expected.get("origin"));
        assertThat(respell(line.get("destination"))).isEqualTo(expected.get("dst"));
        assertThat(line.get("tag")).isEqualTo(expected.get("tag"));
        assertThat(line.get("length")).isEqualTo(expected.get("length"));
        JsonNode decoded = expected.get("decoded");
        if (line.get("type").asText().equals("ident")) {
            String version =
                    HexFormat.of().formatHex(decoded.get("version").asText().getBytes(UTF_8));
            assertThat(line.get("payload").asText()).isEqualTo("0001" + version + "00");
        } else if (decoded != null) {
            assertThat(line.has("payload")).as("the items alone give the bytes").isFalse();
            JsonNode found = new CaptureFields(line.get("items")).read(line, expected);
            assertThat(found.equals(CaptureFields::compare, decoded))
                    .as("%s%nequals%n%s", found, decoded)
                    .isTrue();
        }
    }

    private static int compare(JsonNode first, JsonNode second) {
        if (first.isFloatingPointNumber() || second.isFloatingPointNumber()) {
            return Float.compare(first.floatValue(), second.floatValue());
        }
        return first.toString().compareTo(second.toString());
    }

    private JsonNode read(JsonNode line, JsonNode expected) {
        switch (line.get("tag").asInt()) {
            case 1 -> command();
            case 2 -> {
                name("stream", "rank");
                StringBuilder text = new StringBuilder();
                items.remove().get("values").forEach(octet -> text.append((char) octet.asInt()));
                fields.put("text", text.toString());
            }
            case 5 -> {
                name("command", "jobid");
                groups("ranks", 1, "rank", "pid", "state", "exit_code");
                assertThat(next().asLong()).isEqualTo(0xFFFF_FFFFL);
            }
            case 10 -> {
                name("daemon");
                list("values", next().asInt());
                name("hostname", "topology_signature", "topology_compressed");
                assertThat(next().get("xml").asText()).contains("<topology");
            }
            case 15 -> broadcast(line);
            case 26 -> reply(expected.get("reply_to_command").asInt(), line);
            case 27 -> nameRequest();
            default -> {
                name("room", "status");
                groups("found", 0, "owner", "value");
            }
        }
        assertThat(items).isEmpty();
        return fields;
    }

    private void command() {
        name("command");
        switch (fields.get("command").asInt()) {
            case 14 -> name("jobid");
            case 15 -> name("node");
            case 16 -> name("jobid", "vpid");
            case 22 -> list("names", items.size());
            default -> {}
        }
    }

    private void broadcast(JsonNode line) {
        fields.put("compressed", next().asInt() == 1);
        if (line.has("inflated")) {
            items.clear();
            line.get("inflated").get("items").forEach(items::add);
        }
        name("recipients", "tag");
        String inner = "{\"tag\": 1, \"items\": " + items + "}";
        fields.put("inner_length", DssRun.dssReading(inner, "encode").succeeds().bytes().length - FrameHeader.BYTES);
        name("command");
        items.clear();
    }

    private void reply(int command, JsonNode line) {
        switch (command) {
            case 1 -> name("uri");
            case 14, 15 -> {
                name("count");
                list(command == 14 ? "jobs" : "nodes", items.size());
            }
            case 16 -> {
                name("count");
                ArrayNode procs = fields.putArray("procs");
                while (!items.isEmpty()) {
                    procs.add(
                            ((ObjectNode) next()).<ObjectNode>set("pid", next()).<JsonNode>set("node", next()));
                }
            }
            default -> {
                if (line.at("/origin/vpid").asInt() == 0) {
                    name("replies", "time");
                }
                ArrayNode stats = fields.putArray("stats");
                while (!items.isEmpty()) {
                    next();
                    stats.add(next());
                }
            }
        }
    }

    private void nameRequest() {
        name("room", "command");
        int command = fields.get("command").asInt();
        name(command == 2 ? "jobid" : "owner");
        if (command == 1) {
            name("range", "persistence");
        } else if (command != 4) {
            name("range");
            list("keys", next().asInt());
        }
        if (command != 4) {
            list("values", items.size());
        }
    }

    private void name(String... names) {
        for (String name : names) {
            fields.set(name, next());
        }
    }

    private void list(String name, int count) {
        ArrayNode list = fields.putArray(name);
        for (int i = 0; i < count; i++) {
            list.add(next());
        }
    }

    private void groups(String name, int itemsAfter, String... names) {
        ArrayNode list = fields.putArray(name);
        while (items.size() > itemsAfter) {
            ObjectNode group = list.addObject();
            for (String field : names) {
                group.set(field, next());
            }
        }
    }

    private JsonNode next() {
        JsonNode values = items.remove().get("values");
        assertThat(values).hasSize(1);
        return respell(values.get(0));
    }

    /** expected.json has shorter forms of names, times and keyed values than a message line has. */
    private static JsonNode respell(JsonNode value) {
        if (value.isArray()) {
            ArrayNode list = JSON.arrayNode();
            value.forEach(element -> list.add(respell(element)));
            return list;
        } else if (value.has("vpid")) {
            return JSON.textNode(value.get("jobid") + "." + value.get("vpid"));
        } else if (value.has("usec")) {
            return JSON.arrayNode().add(value.get("sec")).add(value.get("usec"));
        } else if (value.has("key")) {
            int type = ValueType.valueOf(value.get("type").asText().toUpperCase(Locale.ROOT))
                    .id();
            return JSON.arrayNode().add(value.get("key")).add(type).add(respell(value.get("value")));
        } else if (value.isObject()) {
            ObjectNode record = JSON.objectNode();
            value.properties()
                    .forEach(field ->
                            record.set(field.getKey().replace("num_threads", "threads"), respell(field.getValue())));
            return record;
        }
        return value;
    }
}
