package org.dssflux.codec.buffer;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.dssflux.codec.Notation;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.codec.value.ValueType;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PrintTest {
    private static final TimeZone ZONE = TimeZone.getDefault();

    /** The lines on which C prints a wrong value or none, with the true one. */
    private static final Map<String, String> CORRECTED = Map.ofEntries(
            entry("byte/null-prefix", " Data type: OPAL_BYTE\tValue: 5e"),
            entry("pid/min", "Data type: OPAL_PID\tValue: -2147483648"),
            entry("name/high", "Data type: ORTE_PROCESS_NAME\tData Value: [4294967294,2147483648]"),
            entry("status/0", "Data type: OPAL_STATUS\tValue: Success"),
            entry("value/name", "OPAL_VALUE: Data type: OPAL_NAME\tKey: k\tValue: [3530699336,69697]"),
            entry(
                    "value/status",
                    "OPAL_VALUE: Data type: OPAL_STATUS\tKey: k\tValue: Data for specified key not found"),
            entry("value/persist", "OPAL_VALUE: Data type: OPAL_PERSIST\tKey: k\tValue: 70"));

    @BeforeAll
    static void useTheZoneOfTheVectors() {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }

    @AfterAll
    static void restoreZone() {
        TimeZone.setDefault(ZONE);
    }

    /** Only a string can be null in Java, and no VALUE can hold a TIME. */
    static Stream<Named<JsonNode>> lines() {
        return Resources.jsonLines("vectors/dss/print.jsonl").stream()
                .filter(line -> line.has("value") || line.get("type").asText().equals("string"))
                .filter(line -> !line.get("name").asText().equals("value/time"))
                .map(line -> Named.of(line.get("name").asText(), line));
    }

    @ParameterizedTest
    @MethodSource("lines")
    void printsAsOpenMpiDoesButWithTrueValues(JsonNode line) {
        String type = line.get("type").asText();
        String prefix = line.get("prefix").asText(" ");
        Object value =
                line.has("value") ? Notation.value(type, asCRoundsIt(line.get("value"), type), Mode.PLAIN) : null;
        String text = line.get("text").asText();
        String expected = switch (type) {
            case "buffer" -> prefix + "Data type: OPAL_BUFFER\tSize: 1";
            case "uint" -> text.replaceFirst("\\d+$", line.get("value").asText());
            case "jobid", "vpid" ->
                text.replaceFirst("My \\w+", line.get("value").asText());
            default -> CORRECTED.getOrDefault(line.get("name").asText(), text);
        };

        assertThat(Notation.type(type).print(prefix, value)).isEqualTo(expected);
    }

    /** C prints the figures of these two records with two decimals. */
    private static JsonNode asCRoundsIt(JsonNode value, String type) {
        if (!type.equals("pstat") && !type.equals("node_stat")) {
            return value;
        }
        ObjectNode rounded = value.deepCopy();
        value.fieldNames().forEachRemaining(name -> {
            if (value.get(name).isDouble()) {
                rounded.put(name, (float) (Math.rint(value.get(name).asDouble() * 100) / 100));
            }
        });
        return rounded;
    }

    @Test
    void aRealIsPrintedWithTheDigitsThatItNeeds() {
        ProcessStats stats = new ProcessStats(
                "n", 0, 1, "c", 'R', Timeval.ZERO, 0, (short) 1, 0.004f, 1.5f, 0, 0, (short) 0, Timeval.ZERO);

        assertThat(DssTypes.DOUBLE.print("", 3e-9)).endsWith("Value: 3.0E-9");
        assertThat(DssTypes.FLOAT.print("", 3e-9f)).endsWith("Value: 3.0E-9");
        assertThat(DssTypes.FLOAT.print("", 0.1f)).endsWith("Value: 0.100000");
        assertThat(DssTypes.DOUBLE.print("", Double.NEGATIVE_INFINITY)).endsWith("Value: -inf");
        assertThat(DssTypes.VALUE.print("", KeyValue.of("k", 0.1234567))).endsWith("Value: 0.1234567");
        assertThat(DssTypes.PSTAT.print("", stats)).contains(" 0.004 ", " 1.50 ");
    }

    @Test
    void timeIsNoPayload() {
        assertThat(ValueType.values()).noneMatch(type -> type.id() == DssTypes.TIME.id());
    }

    @Test
    void foreignTextCannotControlTheTerminal() {
        assertThat(DssTypes.STRING.print("", "a\u001b[2J\nb"))
                .isEqualTo("Data type: OPAL_STRING\tValue: a\\x1b[2J\\x0ab");
    }
}
