package org.dssflux.codec.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** An input is a byte that chooses the topic and options, a byte for the size of the pieces, and a stream. */
@Tag("fuzz")
class FramesFuzzTest {
    private static final int TOOL_TAG = 26;
    private static final List<Topic<?>> TOPICS = List.of(
            Topic.frames(),
            Topic.frames(TOOL_TAG),
            Topic.of(TOOL_TAG, DssTypes.STRING),
            Topic.of(TOOL_TAG, DssTypes.INT32_ARRAY).withSlices(),
            Topic.of(TOOL_TAG, DssTypes.PSTAT),
            Topic.of(TOOL_TAG, DssTypes.NAME),
            Topic.of(TOOL_TAG, Samples.PROBE),
            Topic.of(TOOL_TAG, Samples.JOB));

    static Stream<byte[]> seeds() {
        return Stream.of("probe.mpirun-to-tool", "top.mpirun-to-tool", "top-orted.orted-to-tool", "ps.mpirun-to-tool")
                .map(name -> Resources.bytes("vectors/oob/" + name + ".bin"))
                .flatMap(capture -> IntStream.range(0, TOPICS.size())
                        .mapToObj(topic -> Streams.join(new byte[] {(byte) topic, 6}, capture)));
    }

    @MethodSource("seeds")
    @FuzzTest
    void stream(byte[] input) {
        if (input.length < 2) {
            return;
        }
        int choice = input[0];
        FrameOptions options = (choice & 8) == 0 ? Streams.OOB : Streams.LENGTH;
        options = (choice & 16) == 0 ? options.withOtherFramesSkipped() : options;
        options = (choice & 32) == 0 ? options : options.withNameOrder(ByteOrder.BIG_ENDIAN);
        options = (choice & 64) == 0 ? options : options.withMaxFrameBytes(100);

        Outcome.requireSameWhenCut(
                Arrays.copyOfRange(input, 2, input.length), 1 + (input[1] & 0xFF), TOPICS.get(choice & 7), options);
    }
}
