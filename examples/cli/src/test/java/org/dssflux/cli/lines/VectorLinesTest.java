package org.dssflux.cli.lines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Message lines against bytes that Open MPI wrote. Each vector travels on the tag 1000 plus its index. */
class VectorLinesTest {
    private static final List<JsonNode> VECTORS = Resources.jsonLines("vectors/dss/vectors.jsonl");
    private static final int FIRST_TAG = 1000;
    private static final Comparator<JsonNode> BY_VALUE = (first, second) -> first.isNumber() && second.isNumber()
            ? first.decimalValue().compareTo(second.decimalValue())
            : first.equals(second) ? 0 : 1;

    @TempDir
    Path directory;

    @Test
    void everyVectorEncodesToItsBytes() {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < VECTORS.size(); i++) {
            ObjectNode line = VECTORS.get(i).deepCopy();
            lines.append(line.retain("mode", "items").put("tag", FIRST_TAG + i)).append('\n');
        }
        assertThat(dssReading(lines.toString(), "encode", "--six-decimals")
                        .succeeds()
                        .bytes())
                .isEqualTo(frames(VECTORS));
    }

    @Test
    void everyVectorDecodesToItsItems() throws IOException {
        List<JsonNode> lines = decode(VECTORS).jsonLines();
        assertThat(lines).hasSameSizeAs(VECTORS);
        for (int i = 0; i < VECTORS.size(); i++) {
            JsonNode vector = VECTORS.get(i);
            JsonNode items =
                    vector.get(vector.has("unpacked") ? "unpacked" : "items").deepCopy();
            items.findParents("hex").forEach(buffer -> ((ObjectNode) buffer).retain("hex"));
            assertThat(lines.get(i).has("payload")).as("%s", lines.get(i)).isFalse();
            assertThat(lines.get(i).get("items").equals(BY_VALUE, items))
                    .as("%s gave %s", vector, lines.get(i))
                    .isTrue();
        }
    }

    @Test
    void bytesOfOtherWritersSurviveDecodingAndEncoding() throws IOException {
        List<JsonNode> foreign = Resources.jsonLines("vectors/dss/foreign.jsonl");
        DssRun decoded = decode(foreign);
        assertThat(decoded.jsonLines()).anyMatch(line -> line.has("items") && line.has("payload"));
        assertThat(dssReading(decoded.bytes(), "encode").succeeds().bytes()).isEqualTo(frames(foreign));
    }

    @Test
    void everyCaptureSurvivesDecodingAndEncoding() {
        JsonNode captures = Resources.json("vectors/oob/expected.json");
        assertThat(captures).hasSizeGreaterThan(20);
        captures.fieldNames().forEachRemaining(name -> {
            byte[] capture = Resources.bytes("vectors/oob/" + name);
            DssRun decoded = dssReading(capture, "decode").succeeds();
            assertThat(decoded.lines())
                    .as(name)
                    .hasSameSizeAs(captures.get(name).get("frames"));
            assertThat(dssReading(decoded.bytes(), "encode").succeeds().bytes())
                    .as(name)
                    .isEqualTo(withoutSequenceAndRouting(capture));
        });
    }

    @Test
    void theGoldenFilesAreStillRead() {
        Path golden = Resources.projectFile("examples/cli/src/test/resources/golden");
        byte[] frames = Resources.bytes("golden/frames.dss");
        assertThat(dss("encode", golden.resolve("typed.jsonl")).succeeds().bytes())
                .isEqualTo(frames);
        assertThat(dss("encode", golden.resolve("decoded.jsonl")).succeeds().bytes())
                .isEqualTo(frames);
        assertThat(dssReading(frames, "decode", "--schema", golden.resolve("schema.json"))
                        .succeeds()
                        .out())
                .isEqualTo(Resources.text("golden/decoded.jsonl"));
    }

    private DssRun decode(List<JsonNode> vectors) throws IOException {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < vectors.size(); i++) {
            List<JsonNode> types = new ArrayList<>();
            vectors.get(i).path("types").forEach(types::add);
            vectors.get(i).path("items").forEach(item -> types.add(item.get("type")));
            if (!types.isEmpty()) {
                schema.putArray(String.valueOf(FIRST_TAG + i)).addAll(types);
            }
        }
        Path file = Files.writeString(directory.resolve("schema.json"), schema.toString());
        return dssReading(frames(vectors), "decode", "--schema", file).succeeds();
    }

    private static byte[] frames(List<JsonNode> vectors) {
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        for (int i = 0; i < vectors.size(); i++) {
            byte[] payload = HexFormat.of().parseHex(vectors.get(i).get("hex").asText());
            ByteBuffer header = ByteBuffer.allocate(64).putInt(16, FIRST_TAG + i);
            frames.writeBytes(
                    header.putInt(24, payload.length).put(28, (byte) 4).array());
            frames.writeBytes(payload);
        }
        return frames.toByteArray();
    }

    private static byte[] withoutSequenceAndRouting(byte[] capture) {
        ByteBuffer frames = ByteBuffer.wrap(capture.clone());
        for (int at = 0; at < capture.length; at += 64 + frames.getInt(at + 24)) {
            frames.putInt(at + 20, 0).put(at + 29, new byte[35]);
        }
        return frames.array();
    }
}
