package org.dssflux.cli.lines;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.JsonInput;
import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.buffer.DssType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which types a plain payload has. */
public final class SchemaOptions {
    private static final String EXAMPLE = "{\"200\": [\"int32\", \"string\"]}";

    @Option(names = "--schema", paramLabel = "FILE", description = "The types on each tag, as in " + EXAMPLE + ".")
    @Nullable
    Path file;

    @Option(
            names = "--types",
            split = ",",
            paramLabel = "TYPE",
            description = "The types on every tag that the schema does not name.")
    List<String> types = new ArrayList<>();

    /** Tells whether either option was given. */
    public boolean areGiven() {
        return file != null || !types.isEmpty();
    }

    /** Returns the schema that the options describe. */
    public PayloadSchema schema() throws IOException {
        Map<Integer, PayloadLayout> byTag = new HashMap<>(types.isEmpty() ? OrteTags.layouts() : Map.of());
        if (file != null) {
            byTag.putAll(read(file));
        }
        return new PayloadSchema(byTag, types.isEmpty() ? null : fromTypesOption());
    }

    private PayloadLayout fromTypesOption() {
        try {
            return PayloadLayout.repeating(
                    types.stream().<DssType<?>>map(Types::named).toList());
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--types: " + e.getMessage());
        }
    }

    private static Map<Integer, PayloadLayout> read(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            JsonInput input = new JsonInput(in, file.toString());
            Json schema = input.next();
            if (schema == null) {
                throw new Failure(file + " is empty; a schema looks like " + EXAMPLE);
            }
            Map<Integer, PayloadLayout> byTag = new HashMap<>();
            for (Json entry : schema.fields("a schema such as " + EXAMPLE)) {
                if (byTag.put(tagOf(entry), layoutOf(entry)) != null) {
                    throw entry.mistake("this tag is given twice; remove one");
                }
            }
            Json more = input.next();
            if (more != null) {
                throw more.mistake("a schema is one object; move these tags into the first");
            }
            return byTag;
        }
    }

    private static int tagOf(Json entry) {
        try {
            return Integer.parseUnsignedInt(entry.name().strip());
        } catch (NumberFormatException e) {
            throw entry.mistake("expected a tag from 0 to 4294967295 as the key, as in " + EXAMPLE);
        }
    }

    private static PayloadLayout layoutOf(Json entry) {
        List<DssType<?>> types =
                entry.elements().stream().<DssType<?>>map(Types::named).toList();
        return entry.checked(() -> PayloadLayout.repeating(types));
    }
}
