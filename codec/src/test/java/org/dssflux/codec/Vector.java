package org.dssflux.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.fixtures.Resources;

/** One line of a file of buffers that Open MPI packed or unpacked. */
public record Vector(JsonNode line) {
    /** Returns the lines of vectors.jsonl. */
    public static List<Vector> packedByOpenMpi() {
        return load("vectors");
    }

    /** Returns the lines of foreign.jsonl. */
    public static List<Vector> foreign() {
        return load("foreign");
    }

    private static List<Vector> load(String file) {
        return Resources.jsonLines("vectors/dss/" + file + ".jsonl").stream()
                .map(Vector::new)
                .toList();
    }

    public String name() {
        return line.get("name").asText();
    }

    public Mode mode() {
        return Mode.valueOf(line.get("mode").asText().toUpperCase(Locale.ROOT));
    }

    public Bytes bytes() {
        return Bytes.fromHex(line.get("hex").asText());
    }

    /** Returns what was given to pack. */
    public List<Item<?>> packed() {
        return items(line.get("items"));
    }

    /** Returns what a reader must get. */
    public List<Item<?>> unpacked() {
        return items(line.get(line.has("intended") ? "intended" : line.has("unpacked") ? "unpacked" : "items"));
    }

    /** Tells whether C loses information here, or is more lenient than a reader need be. */
    public boolean mayBeRefused() {
        return (line.has("lossy") || line.has("lenient")) && !line.has("intended");
    }

    /** Returns a codec for the whole buffer. */
    public DssCodec<List<Item<?>>> codec() {
        List<DssType<?>> types = new ArrayList<>();
        unpacked().forEach(item -> types.add(item.type()));
        return types.isEmpty() ? Item.codec(List.of(Notation.type("null"))) : Item.codec(types);
    }

    private List<Item<?>> items(JsonNode array) {
        Function<JsonNode, Item<?>> item = json -> {
            String type = json.get("type").asText();
            return new Item<>(
                    Notation.type(type), Notation.list(json.get("values"), one -> Notation.value(type, one, mode())));
        };
        return Notation.list(array, item);
    }

    @Override
    public String toString() {
        return name();
    }
}
