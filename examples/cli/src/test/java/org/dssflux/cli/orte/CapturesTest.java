package org.dssflux.cli.orte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code dss decode} on real Open MPI traffic, against what an independent client made of it. */
class CapturesTest {
    private static final JsonNode EXPECTED = Resources.json("vectors/oob/expected.json");

    static Stream<String> captures() {
        return EXPECTED.properties().stream().map(Map.Entry::getKey);
    }

    private static Path file(String capture) {
        return Resources.projectFile("codec/src/fixtures/resources/vectors/oob/" + capture);
    }

    private static DssRun decode(String capture) {
        if (!capture.matches("(top|ps).*-to-tool.bin")) {
            return dss("decode", file(capture)).succeeds();
        }
        Path requests = file(capture.replaceAll("(\\w+)-to-tool", "tool-to-$1"));
        return dss("decode", "--reply-to", requests, file(capture)).succeeds();
    }

    @ParameterizedTest
    @MethodSource("captures")
    void decodesToTheExpectedFields(String capture) {
        DssRun run = decode(capture);
        JsonNode frames = EXPECTED.get(capture).get("frames");

        assertThat(run.err()).isEmpty();
        assertThat(run.jsonLines()).hasSize(frames.size());
        for (int i = 0; i < frames.size(); i++) {
            CaptureFields.assertSame(run.jsonLines().get(i), frames.get(i));
        }
    }

    @ParameterizedTest
    @MethodSource("captures")
    void encodeGivesThePayloadsBack(String capture) {
        byte[] original = Resources.bytes("vectors/oob/" + capture);
        byte[] again = dssReading(decode(capture).bytes(), "encode").succeeds().bytes();

        assertThat(again).hasSameSizeAs(original);
        int at = 0;
        for (JsonNode frame : EXPECTED.get(capture).get("frames")) {
            int start = at + FrameHeader.BYTES;
            at = start + frame.get("length").asInt();
            assertThat(Arrays.copyOfRange(again, start, at)).isEqualTo(Arrays.copyOfRange(original, start, at));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"contact_query,job_info,node_info,proc_info", "1, 14,Node-Info,16,16"})
    void requestsCanBeListed(String requests) {
        assertThat(dss("decode", "--reply-to", requests, file("ps.mpirun-to-tool.bin"))
                        .succeeds()
                        .out())
                .isEqualTo(decode("ps.mpirun-to-tool.bin").out());
    }

    @Test
    void aReplyWithoutItsRequestIsHexWithAHint() {
        DssRun run = dss("decode", file("top.mpirun-to-tool.bin")).succeeds();

        assertThat(run.jsonLines()).allMatch(line -> line.has("payload") && !line.has("items"));
        assertThat(run.err()).contains("--reply-to");
        assertThat(dss("decode", "--reply-to", "tpo").fails(2)).contains("\"tpo\"", "top (22)");
        assertThat(dss("decode", "--reply-to", file("top.mpirun-to-tool.bin")).fails(1))
                .contains("other direction");
    }

    @Test
    void thePrintFormShowsWhatABroadcastInflatesTo() {
        assertThat(dss("decode", "--text", file("launch-compressed.mpirun-to-orted.bin"))
                        .succeeds()
                        .out())
                .contains("Inflated", "4 x sleep 1");
    }

    @Test
    void anEditToInflatedItemsIsNotLostSilently() {
        String edited = decode("launch-compressed.mpirun-to-orted.bin").out().replace("\"sleep\"", "\"sweep\"");

        assertThat(dssReading(edited, "encode").fails(1)).contains("line 2, inflated");
    }

    @ParameterizedTest
    @CsvSource({
        "1000000, 10, holds more",
        "10, 1000, holds 10",
        "10, 67108865, the limit is 67108864",
        "10, 18446744073709551615, the limit is"
    })
    void inflationStopsAtTheAnnouncedLengthAndTheLimit(int zeros, String announced, String reason) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(compressed)) {
            out.write(new byte[zeros]);
        }
        byte[] data = compressed.toByteArray();
        List<Integer> octets =
                IntStream.range(0, data.length).mapToObj(i -> data[i] & 0xFF).toList();
        String line = """
                {"tag": 15, "items": [{"type": "int8", "values": [1]}, {"type": "size", "values": [%d]},
                 {"type": "size", "values": [%s]}, {"type": "uint8", "values": %s}]}
                """.formatted(data.length, announced, octets);

        DssRun run = dssReading(dssReading(line, "encode").succeeds().bytes(), "decode")
                .succeeds();

        assertThat(run.err()).contains(reason);
        assertThat(run.jsonLines().get(0).has("inflated")).isFalse();
    }
}
