package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Peers that speak only Open MPI's protocol. */
class PlainPeerTest extends StreamTestBase {
    final Raw raw = new Raw(ByteOrder.LITTLE_ENDIAN, 5);
    final Receiver<Long> numbers = Receiver.eager();

    @Test
    void severalTopicsFlowInBothDirections() {
        Receiver<String> words = Receiver.eager();
        Receiver<Long> numbersBack = Receiver.eager();
        Receiver<Bytes> blobsBack = Receiver.eager();
        PeerPair pair = overLoopback(
                server().onStream(NUMBERS, numbers).onStream(WORDS, words),
                client().plain().onStream(NUMBERS, numbersBack).onStream(BLOBS, blobsBack));

        Mono.when(
                        pair.toServer().send(NUMBERS, numbers(50_000)),
                        pair.toServer().send(WORDS, numbers(20_000).map(String::valueOf)),
                        pair.toClient().send(NUMBERS, numbers(30_000)),
                        pair.toClient().send(BLOBS, Flux.just(blob(MIB), blob(1))))
                .then(pair.toServer().shutdown())
                .block(PATIENCE);

        await(CompletableFuture.allOf(numbers.ended, words.ended, numbersBack.ended, blobsBack.ended));
        assertThat(pair.toClient().isPlain()).isTrue();
        assertThat(numbers.values).isEqualTo(upTo(50_000));
        assertThat(words.values)
                .isEqualTo(upTo(20_000).stream().map(String::valueOf).toList());
        assertThat(numbersBack.values).isEqualTo(upTo(30_000));
        assertThat(blobsBack.values).containsExactly(blob(MIB), blob(1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void takesRawFramesOfAnyTagAndAnswersWithNamesInTheCallersOrder(boolean bigEndian) throws IOException {
        Raw ours = new Raw(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, 5);
        Receiver<Frame> others = Receiver.eager();
        OobServer server = listening(server().onStream(NUMBERS, numbers).onStream(Topic.frames(), others));
        MockPeer mock = closing(MockPeer.dial(server, ours)).greetPlainly();

        mock.write(ours.frame(-1, new byte[] {1, 2}), ours.frame(200, Raw.items(7L)), ours.frame(0, new byte[0]));
        server.events().blockFirst(PATIENCE).peer().send(WORDS, Mono.just("hi")).block(PATIENCE);
        MockPeer.Received answer = mock.next();
        mock.endOutput();

        await(CompletableFuture.allOf(numbers.ended, others.ended));
        assertThat(numbers.values).containsExactly(7L);
        assertThat(others.values).extracting(Frame::tag).containsExactly(-1, 0);
        assertThat(others.values).extracting(Frame::payload).containsExactly(Bytes.fromHex("0102"), Bytes.EMPTY);
        assertThat(others.values.get(0).header().origin()).isEqualTo(CLIENT);
        assertThat(answer.payload).isEqualTo(Raw.items("hi"));
        assertThat(ByteBufUtil.hexDump(Unpooled.wrappedBuffer(answer.header), 0, 20))
                .isEqualTo(
                        bigEndian
                                ? "00070000000000000009000000000005000000c9"
                                : "00000700000000000000090005000000000000c9");
    }

    @Test
    void theSentCountStopsWhileTheReceiverIsStopped() {
        Receiver<Long> stopped = Receiver.stalled();
        PeerPair pair = overLoopback(
                server().socketBufferBytes(32 * KIB).onStream(NUMBERS, stopped),
                client().socketBufferBytes(32 * KIB).plain());
        var sent = pair.toServer().send(NUMBERS, numbers(300_000)).toFuture();

        assertThat(plateau(() -> pair.toServer().metrics().topic(200).valuesSent()))
                .isLessThan(100_000);
        assertThat(pair.toClient().metrics().bytesHeld()).isLessThan(256 * KIB);
        assertThat(sent).isNotDone();

        await(stopped.started);
        stopped.requestUnbounded();
        await(sent);
        pair.toServer().shutdown().block(PATIENCE);
        await(stopped.ended);
        assertThat(stopped.values).isEqualTo(upTo(300_000));
    }

    @Test
    void framesThatNobodyHandlesAreCountedAndNeverQueued() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, numbers), client().plain());

        assertThat(pair.toServer()
                        .send(BLOBS, Flux.just(blob(100_000)).repeat(19))
                        .toFuture())
                .isCompleted();
        assertThat(pair.toServer().send(NUMBERS, numbers(3)).toFuture()).isCompleted();

        assertThat(pair.toClient().metrics().unhandled()).isEqualTo(20);
        assertThat(pair.toClient().metrics().bytesHeld()).isZero();
        assertThat(numbers.values).isEqualTo(upTo(3));
    }

    @Test
    void aStalledSenderLearnsWhatItDrops() {
        Sinks.Many<Long> sensor = Sinks.many().multicast().directBestEffort();
        AtomicLong dropped = new AtomicLong();
        PeerPair pair = inMemory(server().onStream(NUMBERS, numbers), client().plain());
        pair.link().stall();
        var sent = pair.toServer()
                .sendWithProgress(NUMBERS, sensor.asFlux(), new Overflow(10, Overflow.Policy.DROP_NEWEST))
                .doOnNext(progress -> dropped.set(progress.dropped()))
                .then()
                .toFuture();

        upTo(10_000).forEach(sensor::tryEmitNext);
        long knownWhileStalled = dropped.get();
        sensor.tryEmitComplete();
        pair.link().restore();

        assertThat(sent).isCompleted();
        assertThat(numbers.values).isEqualTo(upTo(10_000 - knownWhileStalled));
    }

    @Test
    void anEndInsideAFrameIsAnErrorAtEveryByteAndOnlyAnEndBetweenFramesCompletes() throws IOException {
        byte[] frame = raw.frame(200, Raw.items(7L, 8L));
        for (int cut = 0; cut < frame.length; cut++) {
            Receiver<Long> receiver = Receiver.eager();
            try (RawNetwork network = new RawNetwork(server().onStream(NUMBERS, receiver));
                    MockPeer mock = MockPeer.dial(network, raw).greetPlainly()) {
                mock.write(frame, Arrays.copyOf(frame, cut));
            }
            assertThat(receiver.values).hasSize(cut < 76 ? 2 : 3);
            assertThat(receiver.ended).isDone();
            assertThat(receiver.ended.isCompletedExceptionally())
                    .as("cut at %d", cut)
                    .isEqualTo(cut > 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {64 * 1024 * 1024 + 1, -1})
    void anImpossibleLengthEndsTheConnectionAfterTheWholeValues(int length) {
        MockPeer mock = MockPeer.dial(closing(new RawNetwork(server().onStream(NUMBERS, numbers))), raw)
                .greetPlainly();

        mock.write(raw.frame(200, Raw.items(7L)), raw.header(Raw.USER, 200, 0, length, ""));

        assertThat(mock.next()).isNull();
        assertThat(numbers.values).containsExactly(7L);
        assertThat(causeOf(failureOf(numbers.ended))).isEqualTo(PeerException.Reason.PROTOCOL);
    }

    @ParameterizedTest(name = "taking {0}")
    @ValueSource(ints = {0, 1, 2})
    void aPeerThatClosesOnAStalledHandlerLeavesNothingBehind(int taken) throws IOException {
        AtomicBoolean cancelled = new AtomicBoolean();
        RawNetwork network = closing(new RawNetwork(server().onStream(
                        NUMBERS,
                        (peer, values) -> values.index()
                                .concatMap(value -> value.getT1() < taken ? Mono.empty() : Mono.never())
                                .then(Mono.<Void>never())
                                .doFinally(end -> cancelled.set(true)))));
        try (MockPeer mock = MockPeer.dial(network, raw).greetPlainly()) {
            mock.write(raw.frame(200, Raw.items(7L)), raw.frame(200, Raw.items(8L)));
        }

        network.clock.advanceTimeBy(Duration.ofSeconds(29));
        assertThat(network.server.peers()).hasSize(1);
        network.clock.advanceTimeBy(Duration.ofSeconds(31));

        assertThat(cancelled).isTrue();
        assertThat(network.server.peers()).isEmpty();
        assertThat(network.server.bytesHeld()).isZero();
    }

    @Test
    void aSlowHandlerGetsAllThatAClosedPeerSent() throws IOException {
        Receiver<Long> slow = Receiver.stalled();
        RawNetwork network = closing(new RawNetwork(server().onStream(NUMBERS, slow)));
        try (MockPeer mock = MockPeer.dial(network, raw).greetPlainly()) {
            mock.write(raw.frame(200, Raw.items(0L, 1L, 2L, 3L, 4L)));
        }

        for (int value = 0; value < 5; value++) {
            network.clock.advanceTimeBy(Duration.ofSeconds(25));
            slow.request(1);
        }

        assertThat(slow.values).isEqualTo(upTo(5));
        assertThat(slow.ended).isCompleted();
    }

    @Test
    void aPeerThatHasEndedItsOutputStillGetsItsAnswer() throws IOException {
        OobServer server = listening(server().onStream(NUMBERS, (peer, values) -> peer.send(NUMBERS, values.count())));
        MockPeer mock = closing(MockPeer.dial(server, raw)).greetPlainly();

        mock.write(raw.frame(200, Raw.items(7L, 8L)));
        mock.endOutput();

        assertThat(mock.next().payload).isEqualTo(Raw.items(2L));
        assertThat(mock.next()).isNull();
    }
}
