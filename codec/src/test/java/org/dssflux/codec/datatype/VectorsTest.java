package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.blank;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    private static final int[] CHUNK_SIZES = {1, 2, 3, 5, 7};

    static List<Sample> samples() {
        assertThat(Sample.all()).hasSize(235);
        return Sample.all();
    }

    static List<JsonNode> dumps() {
        return Resources.jsonLines("vectors/datatype/dumps/index.jsonl");
    }

    @ParameterizedTest
    @MethodSource("samples")
    void holdsWholeInChunksAndAfterASeek(Sample sample) {
        sample.verify();
        assertThat(sample.type()).hasToString(sample.line().get("type").asText());
        if (sample.holdsFor("pack")) {
            packsInPieces(sample);
        }
        if (sample.holdsFor("unpack")) {
            unpacksInPieces(sample);
        }
    }

    private static void packsInPieces(Sample sample) {
        byte[] expected = sample.bytes("packed");
        Convertor convertor =
                Convertor.packing(sample.at(sample.bytes("memory")), sample.number("count"), sample.type());
        for (int chunkSize : CHUNK_SIZES) {
            byte[] stream = blank(expected.length);
            convertor.seek(0);
            Conversions.finish(convertor, ByteBuffer.wrap(stream), chunkSize);
            assertThat(stream).as("chunks of %d", chunkSize).isEqualTo(expected);
        }
        for (int from = expected.length; from >= 0; from--) {
            byte[] stream = Arrays.copyOf(Arrays.copyOf(expected, from), expected.length);
            assertThat(convertor.seek(from)).isEqualTo(from);
            Conversions.finish(convertor, ByteBuffer.wrap(stream), Integer.MAX_VALUE);
            assertThat(stream).as("from %d", from).isEqualTo(expected);
        }
    }

    private static void unpacksInPieces(Sample sample) {
        byte[] expected = sample.bytes("memory");
        ByteBuffer stream = ByteBuffer.wrap(sample.bytes("packed"));
        Datatype type = sample.type();
        for (int chunkSize : CHUNK_SIZES) {
            byte[] memory = blank(expected.length);
            Conversions.finish(Convertor.unpacking(sample.at(memory), sample.number("count"), type), stream, chunkSize);
            assertThat(memory).as("chunks of %d", chunkSize).isEqualTo(expected);
        }
        for (int target = 0; target <= stream.capacity(); target++) {
            // The end first, then the start: together they must cover everything.
            byte[] memory = blank(expected.length);
            Convertor convertor = Convertor.unpacking(sample.at(memory), sample.number("count"), type);
            long landed = convertor.seek(target);
            assertThat(landed).isBetween(target - 31L, (long) target);
            Conversions.finish(convertor, stream, Integer.MAX_VALUE);
            convertor.seek(0);
            convertor.step(stream.slice(0, (int) landed));
            assertThat(memory).as("from %d", target).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("dumps")
    void dumpMatches(JsonNode sample) {
        Datatype type = Datatype.parse(sample.get("type").asText());
        String dump = (sample.get("committed").asBoolean() ? type.commit() : type)
                .dump()
                .replaceFirst("^Datatype 0x[0-9a-f]+\\[", "Datatype 0xADDR[");

        String files = "vectors/datatype/dumps/" + sample.get("name").asText();
        assertThat(dump).isEqualTo(Resources.text(files + ".expected.txt"));
        if (sample.get("same_as_1_8_4").asBoolean()) {
            assertThat(comparable(dump)).isEqualTo(comparable(Resources.text(files + ".openmpi-1.8.4.txt")));
        }
    }

    /** Drops what only C has: an allocation's length, and MPI's own flag bits. */
    private static String comparable(String dump) {
        return Pattern.compile("flags (\\p{XDigit}+)")
                .matcher(dump.replaceFirst("length \\d+", ""))
                .replaceFirst(flags -> "flags " + (Integer.parseInt(flags.group(1), 16) & 0x1FF));
    }
}
