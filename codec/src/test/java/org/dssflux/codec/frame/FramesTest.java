package org.dssflux.codec.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.encode;
import static org.dssflux.codec.Streams.frame;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.Streams.join;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dssflux.codec.Notation;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.test.StepVerifier;

class FramesTest {
    private static final JsonNode CAPTURES = Resources.json("vectors/oob/expected.json");
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);

    static Stream<String> captures() {
        return CAPTURES.properties().stream().map(Map.Entry::getKey);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void splitsAndRebuildsRealTraffic(String name) {
        byte[] capture = Resources.bytes("vectors/oob/" + name);
        List<FrameHeader> headers = Notation.list(CAPTURES.get(name).get("frames"), FramesTest::header);

        for (int pieceSize : new int[] {1, 63, capture.length}) {
            List<Frame> frames = decode(capture, pieceSize, Topic.frames(), OOB)
                    .collectList()
                    .block();
            assertThat(frames).extracting(Frame::header).isEqualTo(headers);
            assertThat(encode(frames, Topic.frames(), OOB)).isEqualTo(withoutLeftovers(capture, headers));
        }
    }

    private static FrameHeader header(JsonNode json) {
        return new FrameHeader(
                List.of(FrameType.IDENT, FrameType.PROBE, FrameType.PING, FrameType.USER)
                        .get(json.get("type").asInt() - 1),
                ProcessName.parse(json.get("origin").asText()),
                ProcessName.parse(json.get("dst").asText()),
                json.get("tag").asInt(),
                (int) json.get("seq").asLong(),
                json.get("routed").asText(),
                json.get("length").asInt());
    }

    /** Open MPI leaves old memory in a header's padding. */
    private static byte[] withoutLeftovers(byte[] capture, List<FrameHeader> headers) {
        byte[] clean = capture.clone();
        int start = 0;
        for (FrameHeader header : headers) {
            Arrays.fill(clean, start + 29 + header.routing().length(), start + 64, (byte) 0);
            start += 64 + header.length();
        }
        return clean;
    }

    @Test
    void namesFollowTheChosenOrderAndTheRestIsAlwaysBigEndian() {
        FrameOptions named = OOB.withNames(new ProcessName(0x01020304, 5), new ProcessName(0xFFFF_FFFEL, 6));
        String rest = "000000c8 00000000 00000008 04" + "00".repeat(35) + "00000001 00000007";

        checkNames(named, hex("04030201 05000000 feffffff 06000000" + rest));
        checkNames(named.withNameOrder(ByteOrder.BIG_ENDIAN), hex("01020304 00000005 fffffffe 00000006" + rest));
    }

    private static void checkNames(FrameOptions options, byte[] bytes) {
        assertThat(encode(List.of(7), NUMBERS, options)).isEqualTo(bytes);
        FrameHeader header =
                decode(bytes, 3, Topic.frames(TAG), options).blockLast().header();
        assertThat(header.origin()).isEqualTo(new ProcessName(0x01020304, 5));
        assertThat(header.destination()).isEqualTo(new ProcessName(0xFFFF_FFFEL, 6));
    }

    @Test
    void eachFramingHasItsOwnBytes() {
        byte[] one = hex("00000001 00000001");
        byte[] two = hex("00000001 00000002");

        checkFraming(NUMBERS, OOB, frame(join(one, two)));
        checkFraming(NUMBERS, LENGTH, join(hex("00000010"), one, two));
        checkFraming(NUMBERS, BARE, join(one, two));
        checkFraming(NUMBERS.withOneValuePerFrame(), OOB, join(frame(one), frame(two)));
        checkFraming(NUMBERS.withOneValuePerFrame(), LENGTH, join(hex("00000008"), one, hex("00000008"), two));
    }

    private static void checkFraming(Topic<Integer> topic, FrameOptions options, byte[] bytes) {
        assertThat(encode(List.of(1, 2), topic, options)).isEqualTo(bytes);
        StepVerifier.create(decode(bytes, 1, topic, options)).expectNext(1, 2).verifyComplete();
        StepVerifier.create(decode(Arrays.copyOf(bytes, bytes.length - 1), 1, topic, options))
                .expectNext(1)
                .verifyErrorMatches(error -> error.getMessage().startsWith("at offset "));
    }

    @Test
    void framesOfOtherTagsAreAnErrorUnlessSkipped() {
        byte[] capture = Resources.bytes("vectors/oob/ps.mpirun-to-tool.bin");
        byte[] mixed = join(capture, frame(hex("00000001 00000002 6100")), frame(new byte[0]), capture);
        Topic<String> topic = Topic.of(TAG, STRING);

        StepVerifier.create(decode(mixed, 50, topic, OOB))
                .verifyErrorMatches(error -> error.getMessage().contains("found a frame of type IDENT on tag 0"));
        StepVerifier.create(decode(mixed, 50, topic, OOB.withOtherFramesSkipped()))
                .expectNext("a")
                .verifyComplete();
    }

    @Test
    void bytesThatAreNoFramesAreNamedAsSuch() {
        StepVerifier.create(decode(new byte[64], 64, Topic.frames(), OOB))
                .verifyErrorMatches(error -> error.getMessage().contains("probably not frames"));
    }

    @Test
    void aMessageMustFillItsFrame() {
        Topic<Samples.Probe> probes = Topic.of(TAG, Samples.PROBE);
        byte[] payload = Streams.encode(List.of(new Samples.Probe("a", 1)), probes, BARE);

        StepVerifier.create(decode(frame(join(payload, hex("0000"))), 9, probes, OOB))
                .verifyErrorMatches(error -> error.getMessage().contains("found 2 more bytes"));
    }

    @Test
    void rawFramesKeepTheirPayloadsInEveryFraming() {
        List<Frame> frames = List.of(Frame.of(TAG, Bytes.fromHex("0102")), Frame.of(TAG, Bytes.EMPTY));
        Topic<Frame> topic = Topic.frames(TAG);

        assertThat(encode(frames, topic, LENGTH)).isEqualTo(hex("00000002 0102 00000000"));
        assertThat(decode(hex("00000002 0102 00000000"), 1, topic, LENGTH)
                        .collectList()
                        .block())
                .isEqualTo(frames);
        assertThat(decode(hex("0102"), 1, topic, BARE).collectList().block()).containsExactly(frames.get(0));
        assertThatIllegalArgumentException().isThrownBy(() -> encode(frames, Topic.frames(TAG + 1), OOB));
    }

    @Test
    void theStreamProtocolsTagIsReserved() {
        assertThatIllegalArgumentException().isThrownBy(() -> Topic.of(0x44535346, INT32));
    }
}
