package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Short conversations, cut at every byte offset of each direction from the handshake's first byte on. */
class EveryCutTest extends StreamTestBase {
    private static final Duration SETTLING = Duration.ofSeconds(3);

    /** One run: a server, a client that dials through a link with a cut in it, and time for them to recover. */
    private final class Run implements AutoCloseable {
        final TestLink link = TestLink.inMemory();
        OobServer server;
        Peer peer;

        void connect(OobServer.Builder serverBuilder, OobClient.Builder clientBuilder) {
            server = link.attach(serverBuilder).bindNow();
            peer = settled(link.attach(clientBuilder).connect(server.uri())).getNow(null);
            assertThat(peer).isNotNull();
        }

        <T> CompletableFuture<T> settled(Mono<T> work) {
            CompletableFuture<T> result = work.toFuture();
            link.clock().advanceTimeBy(SETTLING);
            return result;
        }

        /** A close that needs no deadline shows that neither side still has a stream. */
        void checkNothingIsLeft() {
            assertThat(server.peers()).hasSize(1);
            assertThat(peer.metrics().bytesHeld()).isZero();
            assertThat(server.peers().get(0).metrics().bytesHeld()).isZero();
            assertThat(server.shutdown(Duration.ofDays(1)).toFuture()).isCompleted();
        }

        @Override
        public void close() {
            link.close();
        }
    }

    /** The distance between cuts in all but the first test. {@link EveryCutInFullTest} leaves none out. */
    int step() {
        return 23;
    }

    private void atOffsets(Direction direction, int step, Consumer<Run> conversation) {
        long length;
        try (Run whole = new Run()) {
            conversation.accept(whole);
            length = whole.link.bytes(direction);
        }
        assertThat(length).isGreaterThan(300);
        for (int offset = 0; offset < length; offset += step) {
            try (Run run = new Run()) {
                run.link.cutAfter(direction, offset);
                conversation.accept(run);
                assertThat(run.link.cuts()).isOne();
                run.checkNothingIsLeft();
                allocator.assertNoLeaks();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("cut " + direction + " after " + offset + " of " + length + " bytes", failure);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aStream(Direction direction) {
        atOffsets(direction, 1, this::stream);
    }

    private void stream(Run run) {
        List<Long> received = new ArrayList<>();
        run.connect(
                server().onStream(
                                NUMBERS,
                                (peer, values) -> values.doOnNext(received::add)
                                        .doOnNext(value -> values.confirm(1))
                                        .then()),
                client());

        assertThat(run.settled(run.peer.sendWithProgress(NUMBERS, numbers(5)).last()))
                .isCompletedWithValue(new Progress(5, 5, 5, 0));
        assertThat(received).isEqualTo(upTo(5));
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aStreamFromTheServerThatIsProducedMeanwhile(Direction direction) {
        atOffsets(direction, step(), run -> {
            Receiver<Long> receiver = Receiver.eager();
            run.connect(server(), client().onStream(NUMBERS, receiver));
            Flux<Long> ticks = numbers(4).delayElements(Duration.ofMillis(4), run.link.clock());

            assertThat(run.settled(run.server.peers().get(0).send(NUMBERS, ticks)))
                    .isCompleted();
            assertThat(receiver.values).isEqualTo(upTo(4));
            assertThat(receiver.runs).hasValue(1);
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void anExchange(Direction direction) {
        atOffsets(direction, step(), run -> {
            AtomicInteger runs = new AtomicInteger();
            run.connect(
                    server().onExchange(DOUBLING, (peer, asked) -> {
                        runs.incrementAndGet();
                        return asked.map(n -> 2 * n);
                    }),
                    client());

            assertThat(run.settled(run.peer.exchange(DOUBLING, numbers(3)).collectList()))
                    .isCompletedWithValue(List.of(0L, 2L, 4L));
            assertThat(runs).hasValue(1);
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void requestsOfOneFrameEach(Direction direction) {
        atOffsets(direction, 1, run -> {
            List<Long> runs = new ArrayList<>();
            run.connect(
                    server().onRequest(
                                    DOUBLING,
                                    (peer, n) ->
                                            Mono.just(n).doOnNext(runs::add).map(asked -> 2 * asked)),
                    client());
            assertThat(run.settled(numbers(3)
                            .concatMap(n -> run.peer.request(DOUBLING, n, PATIENCE))
                            .collectList()))
                    .isCompletedWithValue(List.of(0L, 2L, 4L));
            assertThat(runs).isEqualTo(upTo(3));
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aHandlersError(Direction direction) {
        atOffsets(direction, step(), run -> {
            run.connect(
                    server().onStream(
                                    NUMBERS,
                                    (peer, values) ->
                                            values.take(2).then(Mono.error(StreamException.application(7, "no")))),
                    client());

            StreamException failure =
                    failureOf(run.settled(run.peer.send(NUMBERS, numbers(3).concatWith(Mono.never()))));
            assertThat(failure.code()).isEqualTo(7);
            assertThat(failure.progress().delivered()).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aSourcesError(Direction direction) {
        atOffsets(direction, step(), run -> {
            Receiver<Long> receiver = Receiver.eager();
            run.connect(server().onStream(NUMBERS, receiver), client());
            Flux<Long> failing = numbers(2).concatWith(Mono.error(StreamException.application(7, "no")));

            assertThat(failureOf(run.settled(run.peer.send(NUMBERS, failing))).code())
                    .isEqualTo(7);
            assertThat(receiver.values).isEqualTo(upTo(2));
            assertThat(failureOf(receiver.ended).code()).isEqualTo(7);
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aCancel(Direction direction) {
        atOffsets(direction, step(), run -> {
            Receiver<Long> receiver = Receiver.eager();
            run.connect(server().onStream(NUMBERS, receiver), client());

            run.settled(run.peer
                    .sendWithProgress(NUMBERS, numbers(2).concatWith(Mono.never()))
                    .filter(progress -> progress.delivered() == 2)
                    .next());
            assertThat(receiver.values).isEqualTo(upTo(2));
            assertThat(failureOf(receiver.ended).reason()).isEqualTo(Reason.CANCELLED);
        });
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aSecondCutWhileResuming(Direction direction) {
        for (int second = 0; second < 700; second += step()) {
            try (Run run = new Run()) {
                run.link.cutAfter(Direction.TO_SERVER, 520);
                run.link.cutAfter(direction, second);
                stream(run);
                assertThat(run.link.cuts()).as("second cut after %d", second).isBetween(second < 400 ? 2 : 1, 2);
            }
        }
    }
}
