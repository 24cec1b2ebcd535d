package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.util.RaceTestUtils;

/**
 * The ways in which a naive use of Reactor Netty loses data or memory, and what other transports' users have reported.
 * {@code plain} runs a test with a plain peer too. Three more have classes of their own: a fast source in little
 * memory (grpc-java 7584) in {@link MemoryTest}, replay that races with new values (rsocket-java 1014) in
 * {@link EveryCutTest}, and a plain peer's end inside a frame in {@link PlainPeerTest}.
 */
class KnownLossesTest extends StreamTestBase {
    private static final int SOCKET_BYTES = 32 * KIB;

    final Raw raw = new Raw(ByteOrder.LITTLE_ENDIAN, 5);
    MockPeer mock;

    private OobClient.Builder client(boolean plain) {
        return plain ? client().plain() : client();
    }

    /** Returns the server's peer for a new {@link #mock}, which reads only when a test does. */
    private Peer peerOfMock(boolean plain, OobServer.Builder builder) throws IOException {
        OobServer server = listening(builder.socketBufferBytes(SOCKET_BYTES)
                .limits(Limits.defaults().withResumeTimeout(Duration.ofMillis(100))));
        mock = closing(MockPeer.dial(server, raw));
        mock = plain ? mock.greetPlainly() : mock.greet();
        return server.events().blockFirst(PATIENCE).peer();
    }

    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aSendFailsWhenTheConnectionIsResetUnderIt(boolean plain) throws IOException {
        var sent = peerOfMock(plain, server())
                .send(BLOBS, Flux.just(blob(8 * KIB)).repeat(2000))
                .toFuture();

        mock.next();
        mock.reset();

        assertThat(awaitFailure(sent).reason()).isEqualTo(StreamException.Reason.PEER_LOST);
    }

    /** Also reactor-netty 413. */
    @Test
    void closingAtOnceWithInputUnreadDestroysNoOutput() throws IOException {
        OobServer server =
                listening(server().onStream(NUMBERS, (peer, unread) -> peer.send(BLOBS, Mono.just(blob(256 * KIB)))));
        for (int round = 0; round < 30; round++) {
            try (MockPeer slow = MockPeer.dial(server, new Raw(ByteOrder.LITTLE_ENDIAN, round))
                    .greetPlainly()) {
                // More than an inbox takes, so the server has stopped reading when its handler ends.
                slow.write(slow.raw.frame(200, new byte[40 * KIB]));
                slow.write(slow.raw.frame(200, new byte[10]));

                assertThat(slow.next().payload).hasSize(8 + 256 * KIB);
                assertThat(slow.next()).isNull();
            }
        }
    }

    /** reactor-netty 413. */
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aCloseRightAfterASendLosesNothing(boolean plain) {
        Sinks.Many<Long> counts = Sinks.many().replay().all();
        OobServer server = listening(server().onStream(
                        NUMBERS,
                        (peer, values) -> values.publishOn(Schedulers.single(), 16)
                                .count()
                                .doOnNext(counts::tryEmitNext)
                                .then()));

        for (int round = 0; round < 30; round++) {
            Peer peer = client(plain)
                    .name(new ProcessName(CLIENT.jobid(), round))
                    .connect(server.uri())
                    .block(PATIENCE);
            Mono.when(peer.send(NUMBERS, numbers(5000)), peer.shutdown()).block(PATIENCE);
        }

        assertThat(counts.asFlux().take(30).collectList().block(PATIENCE)).containsOnly(5000L);
    }

    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aLocalDisposeIsNeverTakenForTheEndOfTheValues(boolean plain) {
        Receiver<Long> receiver = Receiver.eager();
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver), client(plain));
        var sent = pair.toServer()
                .send(NUMBERS, numbers(3).concatWith(Mono.never()))
                .toFuture();

        pair.toClient().dispose();

        assertThat(causeOf(failureOf(receiver.ended))).isEqualTo(PeerException.Reason.CLOSED);
        assertThat(causeOf(failureOf(sent))).isEqualTo(PeerException.Reason.CLOSED);
    }

    /** reactor-netty 3255, and rsocket-java 514 for the unlimited credit. */
    @ParameterizedTest(name = "plain: {0}, {1} bytes")
    @CsvSource({"false, 100", "false, 4000000", "true, 100", "true, 4000000"})
    void aPeerThatNeverReadsStopsTheSourceWhateverItsCredit(boolean plain, int size) throws IOException {
        AtomicLong produced = new AtomicLong();
        Peer peer = peerOfMock(plain, server());
        peer.send(BLOBS, Flux.just(blob(size)).repeat().doOnNext(blob -> produced.addAndGet(size)))
                .toFuture();
        if (!plain) {
            mock.skipTo(Raw.OPEN);
            mock.write(raw.signal(Raw.CREDIT, 2, 0L, Integer.MAX_VALUE, 0L, 0L, false));
        }

        // One message is being written, and the encoder has the next one ready.
        assertThat(plateau(produced::get)).isLessThanOrEqualTo(512 * KIB + (plain ? 2L : 1L) * size);
    }

    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aHandlerThatCancelsStopsTheSenderWithAnError(boolean plain) {
        PeerPair pair = overLoopback(
                server().onStream(NUMBERS, (peer, values) -> values.take(10).then()), client(plain));

        assertThat(awaitFailure(pair.toServer().send(NUMBERS, endless()).toFuture())
                        .reason())
                .isEqualTo(plain ? StreamException.Reason.PEER_LOST : StreamException.Reason.CANCELLED);
    }

    /** reactor-netty 1172. */
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aValueThatRacesWithACancelLeaksNothing(boolean plain) {
        raceValuesWithCancels(plain, 100);
    }

    @Tag("long")
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void thousandsOfSuchRacesLeakNothing(boolean plain) {
        raceValuesWithCancels(plain, 2000);
    }

    private void raceValuesWithCancels(boolean plain, int rounds) {
        PeerPair pair = overLoopback(server().onStream(NUMBERS, (peer, values) -> values.then()), client(plain));

        for (int round = 0; round < rounds; round++) {
            Sinks.Many<Long> source = Sinks.many().multicast().directBestEffort();
            CompletableFuture<Void> asked = new CompletableFuture<>();
            Disposable sending = pair.toServer()
                    .send(NUMBERS, source.asFlux().doOnRequest(count -> asked.complete(null)))
                    .subscribe();
            await(asked);
            RaceTestUtils.race(() -> source.tryEmitNext(1L), sending::dispose);
        }

        pair.toServer().shutdown().block(PATIENCE);
        allocator.assertNoLeaks(PATIENCE);
        assertThat(pair.toServer().metrics().bytesHeld()).isZero();
    }

    /** spring-framework 30299. */
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aCancelAfterHalfAFrameHoldsNothing(boolean plain) {
        byte[] frames = Raw.join(raw.frame(201, Raw.items("one")), raw.frame(201, Raw.items("two", "three")));
        for (int split = 64; split < frames.length; split++) {
            Receiver<String> receiver = Receiver.taking(1);
            try (RawNetwork network = new RawNetwork(server().onStream(WORDS, receiver))) {
                MockPeer half = MockPeer.dial(network, raw);
                if (plain) {
                    half.greetPlainly().write(Arrays.copyOf(frames, split));
                } else {
                    half.greet().write(raw.open(1, 201, "string"), raw.slice(1, 201, Arrays.copyOf(frames, split)));
                }
                assertThat(receiver.started).isDone();

                receiver.cancel();

                assertThat(network.server.peers().get(0).metrics().bytesHeld()).isZero();
                allocator.assertNoLeaks();
            }
        }
    }

    /** rsocket-java 887. A dssflux peer that ignores its credit is in {@link BadPeerTest}. */
    @Test
    void aPlainPeerThatIgnoresDemandIsNotRead() throws IOException {
        Peer peer = peerOfMock(true, server().onStream(BLOBS, Receiver.stalled()));
        byte[] frame = raw.frame(202, Raw.items((Object) new byte[KIB]));
        AtomicLong written = new AtomicLong();
        CompletableFuture.runAsync(
                () -> {
                    while (written.addAndGet(frame.length) < 64 * MIB) {
                        mock.write(frame);
                    }
                },
                Schedulers.boundedElastic()::schedule);

        assertThat(plateau(written::get)).isLessThan(MIB);
        assertThat(peer.metrics().bytesHeld()).isLessThan(256 * KIB);
    }

    /** rsocket-java 62. */
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aSmallMessageOvertakesBulkData(boolean plain) throws IOException {
        Peer peer = peerOfMock(plain, server());
        for (int stream = 2; stream <= 8; stream += 2) {
            peer.send(BLOBS, Flux.just(blob(plain ? 8 * KIB : 4 * MIB)).repeat())
                    .toFuture();
        }
        for (int stream = 2; stream <= 8 && !plain; stream += 2) {
            mock.skipTo(Raw.OPEN, stream);
            mock.write(raw.signal(Raw.CREDIT, stream, 0L, MIB, 0L, 0L, false));
        }
        plateau(() -> peer.metrics().topic(202).bytesSent());

        peer.tell(WORDS, "stop").toFuture();

        long before = 0;
        for (MockPeer.Received frame = mock.next(); frame.tag() != WORDS.tag(); frame = mock.next()) {
            before += frame.payload.length;
            assertThat(before).isLessThan(512 * KIB);
        }
    }

    /** reactor-netty 940. */
    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aMessageToAPeerThatHasGoneIsNeverSaidToBeDelivered(boolean plain) throws IOException {
        Receiver<Long> stalled = Receiver.stalled();
        Peer peer = peerOfMock(plain, server().onStream(NUMBERS, stalled));
        mock.write(plain ? raw.frame(200, new byte[40 * KIB]) : raw.open(1, 200, "int64"));
        await(stalled.started);
        mock.close();

        List<Progress> claims = new CopyOnWriteArrayList<>();
        Mono<Void> sendOne = peer.sendWithProgress(WORDS, Mono.just("anyone?"))
                .doOnNext(claims::add)
                .then();
        // TCP takes a first write to a closed socket, and only a later one shows the reset.
        var sent = (plain ? sendOne.repeat(100_000).then() : sendOne).toFuture();

        assertThat(awaitFailure(sent).reason()).isEqualTo(StreamException.Reason.PEER_LOST);
        assertThat(claims).allMatch(progress -> progress.delivered() == 0 && progress.confirmed() == 0);
    }
}
