package org.dssflux.cli.registry;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.json.Scalars;
import org.dssflux.cli.lines.Types;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import picocli.CommandLine.Option;

/** Entries as lines: columns between tabs, or JSON. */
final class Listing {
    @Option(names = "--json", description = "Print one JSON object a line.")
    boolean json;

    String line(Container container, Entry entry, boolean shown) {
        return json
                ? JsonOutput.object(out -> fields(out, container, entry, entry.revision(), shown))
                : columns(container, entry, entry.revision(), shown);
    }

    String line(Change change, boolean shown) {
        String kind = Json.wordOf(change.kind());
        if (!json) {
            return kind + "\t" + columns(change.container(), change.entry(), change.revision(), shown);
        }
        return JsonOutput.object(out -> {
            out.writeStringField("kind", kind);
            fields(out, change.container(), change.entry(), change.revision(), shown);
        });
    }

    String line(Arrival arrival) {
        if (!json) {
            Stream<String> data = arrival.data().stream().map(entry -> entry.key() + "=" + text(entry));
            return columns(Stream.concat(Stream.of(arrival.member()), data));
        }
        return JsonOutput.object(out -> {
            Scalars.STRING.writeField(out, "member", arrival.member());
            Types.VALUE.list().writeField(out, "data", arrival.data());
        });
    }

    private static String columns(Container container, Entry entry, long revision, boolean shown) {
        String value = shown ? text(entry.keyValue()) : "(" + entry.valueSize() + " bytes, hidden)";
        return columns(Stream.of(
                Long.toString(revision),
                String.valueOf(container.segment()),
                String.join(",", container.tokens()),
                entry.key(),
                value));
    }

    private static String columns(Stream<String> cells) {
        return cells.map(Escapes::escape).collect(Collectors.joining("\t"));
    }

    /** Returns a value as {@link Assignments} reads it. */
    private static String text(KeyValue entry) {
        if (entry.value() instanceof String string) {
            return string;
        }
        if (entry.value() instanceof Bytes bytes) {
            return bytes.toHex();
        }
        return JsonOutput.value(out -> writeValue(out, entry));
    }

    @SuppressWarnings("NullAway") // It does not see that a string's notation takes null.
    private static void writeValue(JsonGenerator out, KeyValue entry) throws IOException {
        Types.notation(entry.type()).write(out, entry.value());
    }

    private static void fields(JsonGenerator out, Container container, Entry entry, long revision, boolean shown)
            throws IOException {
        KeyValue value = entry.keyValue();
        out.writeNumberField("revision", revision);
        Scalars.STRING.writeField(out, "segment", String.valueOf(container.segment()));
        out.writeArrayFieldStart("tokens");
        for (String token : container.tokens()) {
            Scalars.STRING.write(out, token);
        }
        out.writeEndArray();
        Scalars.STRING.writeField(out, "key", entry.key());
        out.writeStringField("type", Json.wordOf(value.type()));
        if (shown) {
            out.writeFieldName("value");
            writeValue(out, value);
        }
        if (entry.hidden()) {
            out.writeNumberField("size", entry.valueSize());
            out.writeBooleanField("hidden", true);
        }
        out.writeBooleanField("ephemeral", entry.ephemeral());
    }
}
