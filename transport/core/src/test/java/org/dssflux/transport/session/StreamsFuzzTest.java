package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.codec.testkit.CountingAllocator;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/**
 * Whatever a dssflux peer sends after its handshake, the server neither fails inside nor holds on to anything, and
 * goes on serving others.
 */
@Tag("fuzz")
class StreamsFuzzTest {
    private static final Raw RAW = new Raw(ByteOrder.LITTLE_ENDIAN, 5);
    private static final CallTopic<Recording.Point, Recording.Point> POINTS =
            CallTopic.of("points", Recording.Point.class, Recording.Point.class);
    private static final int SIGNAL = 0;
    private static final int SLICE = 1;
    private static final int BYTES = 2;
    private static final int RECONNECT = 3;
    private static final int WAIT = 4;

    static Stream<byte[]> seeds() {
        byte[] values = RAW.frame(200, Raw.items(7L, 8L));
        byte[] open = step(SIGNAL, Raw.payload(Raw.OPEN, 1, 200, false, "int64", 0, 0L));
        byte[] end = step(SIGNAL, Raw.payload(Raw.END, 1, 88L, 0, 0L));
        byte[] schema = "P(label:string,x:int32)".getBytes(StandardCharsets.UTF_8);
        byte[] block = {0, 0, 0, 5, 1, 0x0c, 'h', 'i', 0x0a};
        return Stream.of(
                        Raw.join(
                                step(SIGNAL, Raw.payload(Raw.SCHEMA, 1, schema, true)),
                                step(
                                        SIGNAL,
                                        Raw.payload(
                                                Raw.OPEN, 1, 200, false, "", 1, false, "", 0L, 480, "points", 1, 1)),
                                step(SLICE, block),
                                step(SIGNAL, Raw.payload(Raw.AGREED, 1)),
                                step(SIGNAL, Raw.payload(Raw.END, 1, 18L, 0, 0L, block)),
                                step(SIGNAL, Raw.payload(Raw.REPLIES, 2, 1, true, true))),
                        Raw.join(open, step(SLICE, values), end, step(SIGNAL, Raw.payload(Raw.CLOSE, 1))),
                        Raw.join(
                                open,
                                step(RECONNECT, new byte[0]),
                                step(SIGNAL, Raw.payload(Raw.RESUME, 1, 0L)),
                                step(SIGNAL, Raw.payload(Raw.RESUME, 2, 100L)),
                                step(SIGNAL, Raw.payload(Raw.RESUMED)),
                                step(SIGNAL, Raw.payload(Raw.STATUS, 1, 3L, true)),
                                step(SIGNAL, Raw.payload(Raw.END, 1, 0L, 1, 1, 7, "no", true, 0L))),
                        Raw.join(
                                step(SIGNAL, Raw.payload(Raw.OPEN, 1, 203, false, "int64", 1, false, "int64", 2000L)),
                                step(SLICE, RAW.frame(203, Raw.items(7L))),
                                step(SIGNAL, Raw.payload(Raw.CREDIT, 1, 76L, 65_536, 1L, 0L, true)),
                                step(WAIT, new byte[3])),
                        Raw.join(
                                step(SIGNAL, Raw.payload(Raw.CREDIT, 2, 100L, 65_536, 3L, 1L, false)),
                                step(SIGNAL, Raw.payload(Raw.END, 2, 0L, 0, 100L)),
                                step(BYTES, RAW.signal(Raw.PING, true)),
                                step(SIGNAL, Raw.payload(Raw.GOODBYE, 0, "bye"))))
                .flatMap(seed -> Stream.of(seed, Arrays.copyOf(seed, seed.length + 1)));
    }

    /** An input is steps, each a kind, a length and bytes, so that mutations get past the frame header. */
    private static byte[] step(int kind, byte[] bytes) {
        return Raw.join(new byte[] {(byte) kind, (byte) bytes.length}, bytes);
    }

    @MethodSource("seeds")
    @FuzzTest
    void session(byte[] input) {
        CountingAllocator allocator = new CountingAllocator();
        List<Throwable> dropped = new ArrayList<>();
        Hooks.onErrorDropped(dropped::add);
        try (RawNetwork network = new RawNetwork(OobServer.create()
                .name(StreamTestBase.SERVER)
                .allocator(allocator)
                .onStream(StreamTestBase.NUMBERS, (peer, values) -> values.then())
                .onStream(StreamTestBase.WORDS, (peer, unread) -> Mono.never())
                .onExchange(StreamTestBase.DOUBLING, (peer, asked) -> asked)
                .onExchange(POINTS, (peer, points) -> points))) {
            MockPeer mock = MockPeer.dial(network, RAW);
            // The features follow from the input's length, so that both the first release and today's are met.
            mock.write(RAW.ident("dssflux/1"), RAW.helloWith(input.length % 2 == 0 ? 63 : 0), RAW.signal(Raw.RESUMED));
            mock.skipTo(Raw.RESUMED);
            Peer peer = network.server.peers().get(0);
            var sent = peer.send(StreamTestBase.NUMBERS, Flux.just(1L, 2L, 3L)).toFuture();
            var closed = peer.onClose().toFuture();

            play(ByteBuffer.wrap(input), network, mock);
            MockPeer.dial(network, new Raw(ByteOrder.LITTLE_ENDIAN, 6)).greet();
            network.clock.advanceTimeBy(Duration.ofSeconds(90));

            assertThat(sent).isDone();
            assertThat(closed).isDone();
            assertThat(String.valueOf(closed.handle((none, error) -> error).join()))
                    .doesNotContain("Exception: the transport failed");
            assertThat(peer.metrics().bytesHeld()).isZero();
        } finally {
            Hooks.resetOnErrorDropped();
        }
        allocator.assertNoLeaks();
        assertThat(dropped).isEmpty();
    }

    private static void play(ByteBuffer steps, RawNetwork network, MockPeer first) {
        MockPeer mock = first;
        for (int attempt = 2; steps.remaining() >= 2; attempt++) {
            int kind = Byte.toUnsignedInt(steps.get());
            byte[] bytes = new byte[Math.min(Byte.toUnsignedInt(steps.get()), steps.remaining())];
            steps.get(bytes);
            switch (kind % 5) {
                case SIGNAL -> mock.write(RAW.frame(Raw.SIGNAL_TAG, bytes));
                case SLICE -> mock.write(RAW.slice(1 + kind / 5, 200, bytes));
                case BYTES -> mock.write(bytes);
                case RECONNECT -> {
                    mock = MockPeer.dial(network, RAW);
                    mock.write(RAW.ident("dssflux/1"), RAW.hello(1, attempt, true));
                }
                default -> network.clock.advanceTimeBy(Duration.ofSeconds(bytes.length));
            }
        }
    }
}
