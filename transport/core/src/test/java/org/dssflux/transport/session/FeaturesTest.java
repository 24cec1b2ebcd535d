package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.session.Raw.ARRIVED;
import static org.dssflux.transport.session.Raw.CLOSE;
import static org.dssflux.transport.session.Raw.CREDIT;
import static org.dssflux.transport.session.Raw.END;
import static org.dssflux.transport.session.Raw.OPEN;
import static org.dssflux.transport.session.Raw.RECALL;
import static org.dssflux.transport.session.Raw.REWOUND;
import static org.dssflux.transport.session.Raw.WELCOME;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each feature of {@code docs/protocol.md} by itself, against another implementation. */
class FeaturesTest extends StreamTestBase {
    private static final long SHORT_CALLS = 1;
    private static final long FALLING_WINDOWS = 2;
    private static final long PACING = 4;
    private static final long HEADERS = 8;
    private static final long HANDOVER = 16;
    private static final long RECORDS = 32;

    record Point(int x, String label) {}

    record Sum(long total) {}

    final Raw raw = new Raw(ByteOrder.LITTLE_ENDIAN, 5);
    RawNetwork network;
    Peer peer;

    MockPeer connect(OobServer.Builder server, long features) {
        network = closing(new RawNetwork(server));
        MockPeer mock = MockPeer.dial(network, raw);
        mock.write(raw.ident("dssflux/1"), raw.helloWith(features | 1L << 40), raw.signal(Raw.RESUMED));
        assertThat(mock.skipTo(WELCOME, 1).payload).endsWith(Raw.items(15_000L, 63L));
        mock.skipTo(Raw.RESUMED);
        peer = network.server.peers().get(0);
        return mock;
    }

    /** Fails if the server has written anything that has not been read. */
    void assertSilent(MockPeer mock) {
        mock.write(raw.signal(Raw.PING, true));
        assertThat(mock.next().isSignal(Raw.PONG)).isTrue();
    }

    /** Returns a direction that holds one number, between the server and the mock. */
    byte[] fromServer(long number) {
        byte[] frame = raw.frame(203, Raw.items(number));
        ByteBuffer.wrap(frame)
                .order(raw.order())
                .putInt(0x0007_0000)
                .putInt(0)
                .putInt(0x0009_0000)
                .putInt(5);
        return frame;
    }

    @Test
    void aSmallRequestIsAnsweredByOneFrame() {
        MockPeer mock = connect(server().onRequest(DOUBLING, (from, n) -> Mono.just(2 * n)), SHORT_CALLS);

        mock.write(raw.signal(OPEN, 1, 203, false, "int64", 1, false, "int64", 0L, 3, raw.frame(203, Raw.items(21L))));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 1, 76L, 0, 76L, fromServer(42)));
        assertSilent(mock);

        // A list of one has the bytes of a single number.
        mock.write(
                raw.signal(OPEN, 3, 203, false, "int64", 1, false, "int64", 0L, 7, raw.frame(203, Raw.items(4L)), 1));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 3, 76L, 0, 76L, fromServer(8)));
        assertThat(peer.metrics().bytesHeld())
                .as("only the second reply is kept")
                .isEqualTo(76);
    }

    @Test
    void aSmallRequestIsOneFrameAndItsCloseRidesOnTheNextOrFollowsAlone() {
        MockPeer mock = connect(server(), SHORT_CALLS);

        var first = peer.request(DOUBLING, 21L, Duration.ofSeconds(1)).toFuture();
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(OPEN, 2, 203, false, "int64", 1, false, "int64", 1000L, 3, fromServer(21)));
        mock.write(raw.signal(END, 2, 76L, 0, 76L, raw.frame(203, Raw.items(42L))));
        assertThat(first).isCompletedWithValue(42L);

        peer.request(DOUBLING, 4L, Duration.ofSeconds(1)).subscribe();
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(OPEN, 4, 203, false, "int64", 1, false, "int64", 1000L, 7, fromServer(4), 2));
        mock.write(raw.signal(END, 4, 76L, 0, 76L, raw.frame(203, Raw.items(8L))));
        network.clock.advanceTimeBy(Duration.ofMillis(50));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(CLOSE, 4));
        assertSilent(mock);
    }

    @Test
    void headersFollowTheOtherExtras() {
        MockPeer mock = connect(
                server().onRequest(
                                DOUBLING,
                                (from, n) -> Mono.deferContextual(context -> Mono.just(n
                                        * Long.parseLong(CallHeaders.from(context)
                                                .get("times")
                                                .orElseThrow())))),
                SHORT_CALLS | HEADERS);
        mock.write(raw.signal(
                OPEN,
                1,
                203,
                false,
                "int64",
                1,
                false,
                "int64",
                0L,
                11,
                raw.frame(203, Raw.items(7L)),
                1,
                "times",
                "3"));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 1, 76L, 0, 76L, fromServer(21)));

        peer.withHeaders(CallHeaders.of("A", "x").with("b", ""))
                .request(DOUBLING, 4L, Duration.ofSeconds(1))
                .onErrorComplete()
                .subscribe();
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(
                        OPEN,
                        2,
                        203,
                        false,
                        "int64",
                        1,
                        false,
                        "int64",
                        1000L,
                        11,
                        fromServer(4),
                        2,
                        "a",
                        "x",
                        "b",
                        ""));

        mock.write(raw.signal(OPEN, 3, 203, false, "int64", 1, false, "int64", 0L, 8, 1, "token", "s".repeat(9000)));
        assertThat(new String(mock.skipTo(Raw.GOODBYE, 1).payload, StandardCharsets.UTF_8))
                .contains("8192 bytes")
                .doesNotContain("sss");
    }

    @Test
    void aCallWithHeadersFailsAtOnceIfThePeerKnowsNone() {
        MockPeer mock = connect(server(), SHORT_CALLS);
        StreamException failure = failureOf(
                peer.withHeaders(CallHeaders.of("a", "x")).tell(NUMBERS, 1L).toFuture());
        assertThat(failure.mayHaveRun()).isFalse();
        assertThat(failure).hasMessageContaining("headers");
        assertSilent(mock);
    }

    @Test
    void optionalHeadersAreLeftOutIfThePeerKnowsNone() {
        MockPeer mock = connect(
                server().interceptOutgoing(call ->
                        call.withOptionalHeaders(CallHeaders.of("a", "x")).proceed()),
                SHORT_CALLS);
        peer.request(DOUBLING, 4L, Duration.ofSeconds(1)).onErrorComplete().subscribe();
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(OPEN, 2, 203, false, "int64", 1, false, "int64", 1000L, 3, fromServer(4)));
    }

    @Test
    void anOpenerThatAsksFirstGetsACreditAtOnce() {
        MockPeer mock = connect(server().onStream(NUMBERS, Receiver.stalled()), SHORT_CALLS | HANDOVER);
        mock.write(raw.signal(OPEN, 1, 200, false, "int64", 0, 0L, 16));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(CREDIT, 1, 0L, 32_768, 0L, 0L, false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallThatCrossesTheGoodbyeOfAnIdlePeerHasNotRun(boolean wasIdle) {
        MockPeer mock = connect(server(), SHORT_CALLS | HANDOVER);
        var reply = peer.request(DOUBLING, 4L, Duration.ofSeconds(1)).toFuture();
        mock.skipTo(OPEN);
        mock.write(raw.signal(Raw.GOODBYE, 0, "bye", wasIdle));
        assertThat(failureOf(reply).mayHaveRun()).isEqualTo(!wasIdle);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGoodbyeSaysWhetherAStreamWasOpen(boolean wasIdle) {
        MockPeer mock = connect(server().onStream(NUMBERS, Receiver.stalled()), SHORT_CALLS | HANDOVER);
        if (!wasIdle) {
            mock.write(raw.open(1, 200, "int64"));
        }
        peer.dispose();
        byte[] goodbye = Raw.payload(Raw.GOODBYE, 0, "the session was closed");
        assertThat(mock.skipTo(Raw.GOODBYE).payload).isEqualTo(wasIdle ? Raw.join(goodbye, Raw.items(true)) : goodbye);
    }

    private byte[] schema(int number, String text, boolean isLast) {
        return raw.signal(Raw.SCHEMA, number, text.getBytes(StandardCharsets.UTF_8), isLast);
    }

    private static byte[] block(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
        return ByteBuffer.allocate(4 + bytes.length)
                .putInt(bytes.length)
                .put(bytes)
                .array();
    }

    @Test
    void aCompactRequestNamesItsTopicAndWaitsForAgreementToOtherRepliesOnce() {
        CallTopic<Point, Sum> add = CallTopic.of("add", Point.class, Sum.class);
        MockPeer mock = connect(
                server().onRequest(
                                add,
                                (from, point) -> Mono.just(
                                        new Sum(point.x() + point.label().length()))),
                SHORT_CALLS | RECORDS);
        mock.write(
                schema(1, "P(label:str", false),
                schema(1, "ing,x:int32)", true),
                schema(2, "S(total:int64,note:string)", true));
        // Afresh, a string of two bytes, and 5.
        byte[] request = block("01 0c6869 0a");
        int bits = 1 + 2 + 32 + 64 + 128 + 256;

        mock.write(raw.signal(OPEN, 1, 77, false, "", 1, false, "", 0L, bits, request, "add", 1, 2));
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(Raw.SCHEMA, 1, "Sum(total:int64)".getBytes(StandardCharsets.UTF_8), true));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(Raw.REPLIES, 1, 1, true, true));
        assertSilent(mock);
        mock.write(raw.signal(Raw.AGREED, 1));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 1, 6L, 0, 9L, block("01 0e")));

        mock.write(raw.signal(OPEN, 3, 77, false, "", 1, false, "", 0L, bits, request, "add", 1, 2));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(Raw.REPLIES, 3, 1, true, false));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 3, 6L, 0, 9L, block("01 0e")));
    }

    @Test
    void anOpenFollowsItsSchemaAndAnEarlierReleaseNeedsATag() {
        Topic<Sum> sums = Topic.of("sums", Sum.class);
        MockPeer mock = connect(server(), SHORT_CALLS | RECORDS);
        peer.send(sums, Flux.just(new Sum(7), new Sum(6))).onErrorComplete().subscribe();
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(Raw.SCHEMA, 1, "Sum(total:int64)".getBytes(StandardCharsets.UTF_8), true));
        assertThat(mock.next().payload)
                .isEqualTo(Raw.payload(
                        OPEN, 2, sums.tag(), false, "", 0, 0L, 2 + 32 + 64 + 128, block("01 0e 01"), "sums", 1, 0));

        MockPeer earlier = connect(server(), 0);
        assertThat(failureOf(peer.send(sums, Flux.empty()).toFuture())).hasMessageContaining("withTag");
        peer.send(sums.withTag(200), Mono.just(new Sum(7))).onErrorComplete().subscribe();
        assertThat(earlier.next().payload).isEqualTo(Raw.payload(OPEN, 2, 200, false, "{int64}", 0, 0L));
        assertThat(earlier.next().payload).hasSize(76).endsWith(Raw.items(7L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDictionaryThatWasNotAllowedOrALargeSharedBlockFailsItsStream(boolean remembers) {
        Receiver<Point> receiver = Receiver.eager();
        MockPeer mock = connect(server().onStream(Topic.of(200, Point.class), receiver), SHORT_CALLS | RECORDS);
        mock.write(
                schema(1, "Point(x:int32,label:string)", true),
                raw.signal(OPEN, 1, 200, false, "", 0, 0L, 64 + 128, 1, 0),
                raw.slice(1, 200, block("01" + (remembers ? "00 0e6869" : "00 0c6869".repeat(1000)))));
        mock.skipTo(END, 1, 0L, 1, 4);
        assertThat(receiver.values).isEmpty();
    }

    @Test
    void badSchemasAndReferencesAreViolations() {
        List<byte[]> bad = List.of(
                schema(2, "P(x:int32)", true),
                schema(1, "P(x:", true),
                raw.signal(OPEN, 1, 200, false, "", 0, 0L, 64, 1, 0),
                raw.signal(OPEN, 1, 200, false, "int64", 0, 0L, 32, "two\nlines"));
        for (byte[] signal : bad) {
            MockPeer mock = connect(server(), SHORT_CALLS | RECORDS);
            mock.write(signal);
            mock.skipTo(Raw.GOODBYE, 1);
        }
    }

    @Test
    void bytesThatFindNoRoomAreRecalledAndTakenWhenTheHandlerAsks() {
        Receiver<Bytes> receiver = Receiver.stalled();
        MockPeer mock = connect(
                server().limits(Limits.defaults().withMaxMemoryBytes(32 * KIB)).onStream(BLOBS, receiver),
                FALLING_WINDOWS);
        byte[] bytes = raw.frame(202, Raw.items((Object) blob(20_000).toArray()));
        mock.write(raw.open(1, 202, "byte_object"));

        mock.slices(1, 202, bytes, 0, bytes.length);
        mock.write(raw.signal(END, 1, (long) bytes.length, 0, 0L));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(RECALL, 1, 0L));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(CREDIT, 1, 0L, 0, 0L, 0L, false));
        assertThat(peer.metrics().bytesHeld()).isZero();

        mock.write(raw.signal(REWOUND, 1));
        receiver.requestUnbounded();
        for (int at = 0; at < bytes.length; at += 2048) {
            mock.skipTo(CREDIT, 1, (long) at, 2048);
            mock.slices(1, 202, bytes, at, Math.min(bytes.length, at + 2048));
        }
        mock.write(raw.signal(END, 1, (long) bytes.length, 0, 0L));
        mock.skipTo(END, 1, 0L, 0, (long) bytes.length);
        assertThat(receiver.values).containsExactly(blob(20_000));
    }

    @Test
    void recalledBytesAreSentAgainWithinAFallenWindow() {
        MockPeer mock = connect(server(), FALLING_WINDOWS);
        peer.send(BLOBS, Mono.just(blob(1000))).onErrorComplete().subscribe();
        mock.skipTo(OPEN);
        byte[] whole = mock.next().payload;
        mock.skipTo(END, 2, 1072L);

        mock.write(raw.signal(RECALL, 2, 100L), raw.signal(CREDIT, 2, 100L, 500, 0L, 0L, false));

        assertThat(mock.next().payload).isEqualTo(Raw.payload(REWOUND, 2));
        assertThat(mock.next().payload).isEqualTo(Arrays.copyOfRange(whole, 100, 600));
        mock.write(raw.signal(CREDIT, 2, 600L, 500, 0L, 0L, false));
        mock.skipTo(END, 2, 1072L);
    }

    @Test
    void anOfferIsAnsweredOnceTheHandlerAsksAndAValueWithoutRoomIsSentOnceItIsWanted() {
        Receiver<Long> receiver = Receiver.stalled();
        MockPeer mock = connect(
                server().limits(Limits.defaults().withMaxMemoryBytes(32 * KIB)).onStream(NUMBERS, receiver),
                FALLING_WINDOWS);

        mock.write(raw.open(1, 200, "int64"), raw.signal(Raw.OFFER, 1));
        assertSilent(mock);
        receiver.request(1);
        assertThat(mock.next().payload).isEqualTo(Raw.payload(Raw.WANTED, 1));

        peer.send(BLOBS, Mono.just(blob(MIB))).onErrorComplete().subscribe();
        mock.skipTo(Raw.OFFER, 2);
        assertSilent(mock);
        mock.write(raw.signal(Raw.WANTED, 2));
        assertThat(mock.next().payload).hasSize(Raw.SLICE_BYTES);
    }

    @Test
    void arrivalsAreReportedAndASenderWaitsForThemWhateverItsCredit() {
        MockPeer mock = connect(server().onStream(NUMBERS, Receiver.stalled()), PACING);
        mock.write(raw.open(1, 200, "int64"), raw.slice(1, 200, new byte[10_000]));
        mock.skipTo(ARRIVED, 10_000L);

        peer.send(BLOBS, Mono.just(blob(MIB))).onErrorComplete().subscribe();
        mock.skipTo(Raw.STATUS, 2);
        mock.write(raw.signal(CREDIT, 2, 0L, MIB, 0L, 0L, false));
        assertThat(mock.next().payload.length + mock.next().payload.length).isEqualTo(32 * KIB);
        assertSilent(mock);

        mock.write(raw.signal(ARRIVED, 16_384L));
        assertThat(mock.next().tag()).isEqualTo(202);
        mock.write(raw.signal(ARRIVED, (long) MIB));
        mock.skipTo(Raw.GOODBYE, 1);
    }
}
