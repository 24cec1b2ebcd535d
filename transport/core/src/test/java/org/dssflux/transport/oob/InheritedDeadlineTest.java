package org.dssflux.transport.oob;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.dssflux.transport.Batching;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The server's handlers call the client back, which notes how much time each call has. */
class InheritedDeadlineTest extends DaemonTestBase {
    private final List<Optional<Duration>> left = new ArrayList<>();
    private final List<Integer> stored = new ArrayList<>();
    private PeerPair pair;

    private Peer serve(OobServer.Builder server) {
        pair = closing(PeerPair.inMemory(
                server,
                OobClient.create()
                        .interceptIncoming(call -> {
                            left.add(call.timeLeft());
                            return call.proceed();
                        })
                        .onRequest(NUMBER, (peer, seconds) -> after(seconds).thenReturn(seconds))
                        .onMessage(COUNT, into(stored))));
        return pair.toServer();
    }

    private Mono<String> ask(BiFunction<Peer, String, Mono<?>> handler) {
        return begin(serve(OobServer.create()
                        .onRequest(
                                ECHO, (peer, text) -> handler.apply(peer, text).thenReturn(text)))
                .request(ECHO, "a", ofSeconds(10)));
    }

    private Mono<Long> after(int seconds) {
        return seconds == 0
                ? Mono.just(0L)
                : Mono.delay(ofSeconds(seconds), pair.link().clock());
    }

    @Test
    void aHandlersCallsHaveTheShorterOfBothDeadlinesAndItsMessagesNone() {
        Mono<String> reply = ask((peer, text) -> after(3).then(peer.request(NUMBER, 0, PATIENCE))
                .then(peer.request(NUMBER, 0, ofSeconds(2)))
                .then(peer.send(COUNT, Mono.just(1)))
                .then(peer.tell(COUNT, 2)));
        pair.advance(ofSeconds(3));

        assertThat(reply.block(PATIENCE)).isEqualTo("a");
        assertThat(left)
                .containsExactly(
                        Optional.of(ofSeconds(7)),
                        Optional.of(ofSeconds(2)),
                        Optional.of(ofSeconds(7)),
                        Optional.empty());
    }

    @Test
    void theCleanUpOfAHandlerThatRanOutOfTimeIsStillSent() {
        Mono<String> reply = ask((peer, text) -> Mono.usingWhen(
                Mono.just(1),
                lock -> peer.request(NUMBER, 60, PATIENCE),
                lock -> Mono.empty(),
                (lock, error) -> peer.request(NUMBER, 0, PATIENCE),
                lock -> peer.request(NUMBER, 0, PATIENCE)));
        pair.advance(ofSeconds(10));

        assertFails(StreamException.Reason.DEADLINE, true, reply);
        assertThat(left).containsExactly(Optional.of(ofSeconds(10)), Optional.of(PATIENCE));
    }

    @Test
    void aCachedCallCanKeepItsOwnDeadline() {
        Mono<String> reply = ask((peer, text) -> peer.withOwnDeadlines()
                .request(NUMBER, 20, PATIENCE)
                .doOnNext(stored::add)
                .cache());
        pair.advance(ofSeconds(20));

        assertFails(StreamException.Reason.DEADLINE, true, reply);
        assertThat(stored).containsExactly(20);
    }

    @Test
    void aBatchIsStoredBeyondItsStreamsDeadline() {
        Peer server = serve(OobServer.create()
                .onBatch(
                        COUNT,
                        Batching.of(1, Duration.ZERO),
                        (peer, batch) -> peer.request(NUMBER, 3, PATIENCE)
                                .doOnNext(stored::add)
                                .then()));
        Mono<Void> sent = begin(server.send(COUNT, Flux.just(1), ofSeconds(1)));
        pair.advance(ofSeconds(3));

        assertFails(StreamException.Reason.DEADLINE, true, sent);
        assertThat(stored).containsExactly(3);
    }
}
