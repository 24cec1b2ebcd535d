package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.Field.item;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.PeerState.Status;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** What a peer tells of itself and of its failures, its deadlines, and the places of its requests. */
class PeerTest extends DaemonTestBase {
    private static final Duration SECOND = Duration.ofSeconds(1);

    final List<Integer> received = new ArrayList<>();

    @Test
    void itsStateFollowsTheConnection() {
        PeerPair pair = closing(PeerPair.inMemory(OobServer.create(), OobClient.create()));
        var states = pair.toClient().states().collectList().toFuture();

        pair.advance(SECOND);
        pair.link().takeDown();
        pair.advance(SECOND);
        assertThat(pair.toServer().state().status()).isEqualTo(Status.RECONNECTING);
        assertThat(pair.toServer().state().since()).isEqualTo(Instant.ofEpochSecond(1));
        assertThat(pair.toServer().state().cause().orElseThrow().reason()).isEqualTo(PeerException.Reason.RESET);
        pair.link().restore();
        pair.advance(SECOND);
        pair.toServer().shutdown().block(PATIENCE);

        assertThat(states.getNow(null))
                .extracting(PeerState::status)
                .containsExactly(Status.CONNECTED, Status.RECONNECTING, Status.CONNECTED, Status.ENDED);
        assertThat(pair.toServer().states().blockLast(PATIENCE).cause()).isEmpty();
    }

    @Test
    void aFailureNamesThePeerAndTheTag() {
        PeerPair pair = closing(PeerPair.inMemory(
                OobServer.create()
                        .name(MIDDLE)
                        .onRequest(ECHO, (peer, text) -> Mono.error(StreamException.application(4, "no"))),
                OobClient.create()));

        StreamException refusal = errorOf(StreamException.class, pair.toServer().request(ECHO, "a", SECOND));
        pair.toServer().dispose();
        StreamException lost = errorOf(StreamException.class, pair.toServer().send(COUNT, Mono.just(1)));

        assertThat(refusal).hasMessage("no").asString().contains("tag 300", MIDDLE.toString());
        assertThat(refusal.peer()).contains(MIDDLE);
        assertThat(refusal.tag()).hasValue(300);
        assertThat(lost).hasMessageContainingAll("tag 302", MIDDLE.toString());
    }

    @ParameterizedTest(name = "plain: {0}")
    @ValueSource(booleans = {false, true})
    void aSendsDeadlineCancelsItsSource(boolean plain) {
        AtomicBoolean cancelled = new AtomicBoolean();
        PeerPair pair = closing(PeerPair.inMemory(
                OobServer.create().onMessage(COUNT, into(received)),
                plain ? OobClient.create().plain() : OobClient.create()));
        Flux<Integer> source = Flux.just(1).concatWith(Flux.never()).doOnCancel(() -> cancelled.set(true));

        Mono<Void> sent = begin(pair.toServer().send(COUNT, source, SECOND));
        pair.advance(SECOND.minusMillis(1));
        assertThat(cancelled).isFalse();
        pair.advance(Duration.ofMillis(1));

        assertThat(assertFails(Reason.DEADLINE, true, sent).progress().sent()).isOne();
        assertThat(cancelled).isTrue();
        assertFails(Reason.DEADLINE, false, pair.toServer().send(COUNT, source, Duration.ZERO));
    }

    @Test
    void aTellsDeadlineDropsItOnlyIfItHasNotLeft() {
        PeerPair pair =
                closing(PeerPair.inMemory(OobServer.create().onMessage(COUNT, into(received)), OobClient.create()));

        pair.link().stall();

        Mono<Void> left = begin(pair.toServer().tell(COUNT, 0, SECOND));
        Mono<Void> queued = begin(pair.toServer().tell(COUNT, 1, SECOND));
        Mono<Void> patient = begin(pair.toServer().tell(COUNT, 2, PATIENCE));
        pair.advance(SECOND);
        pair.link().restore();

        assertFails(Reason.DEADLINE, true, left);
        assertFails(Reason.DEADLINE, false, queued);
        patient.block(PATIENCE);
        assertThat(received).containsExactly(0, 2);
    }

    @Test
    void requestsAndMessagesHavePlacesThatStreamsCannotTake() {
        Topic<Integer> endless = Topic.of(310, DssTypes.INT32);
        PeerPair pair = closing(PeerPair.inMemory(
                echoing(MIDDLE)
                        .onStream(endless, (peer, values) -> values.then())
                        .onMessage(COUNT, into(received)),
                OobClient.create()));
        IntStream.range(0, 1100)
                .forEach(n -> pair.toServer()
                        .send(endless, Flux.never())
                        .onErrorComplete()
                        .subscribe());

        assertThat(pair.toServer().request(ECHO, "still", SECOND).toFuture()).isCompletedWithValue("still");
        assertThat(pair.toServer().tell(COUNT, 1).toFuture()).isCompleted();
    }

    @Test
    void requestsThatWaitForEachOtherAllGetToStart() {
        AtomicInteger running = new AtomicInteger();
        Sinks.Empty<Void> all = Sinks.empty();
        PeerPair pair = closing(PeerPair.inMemory(
                OobServer.create()
                        .limits(Limits.defaults().withMaxMemoryBytes(8 << 20))
                        .onRequest(NUMBER, (peer, n) -> {
                            if (running.incrementAndGet() == 1000) {
                                all.tryEmitEmpty();
                            }
                            return all.asMono().thenReturn(n);
                        }),
                OobClient.create()));

        var replies = Flux.range(0, 1000)
                .flatMap(n -> pair.toServer().request(NUMBER, n, PATIENCE), 1000)
                .count()
                .toFuture();
        pair.advance(Duration.ofSeconds(6));

        assertThat(replies).isCompletedWithValue(1000L);
    }

    @Test
    void aReplyThatCannotBeDecodedNamesItsCall() {
        PeerPair pair = closing(PeerPair.inMemory(
                OobServer.create().name(MIDDLE).onRequest(ECHO, (peer, text) -> Mono.just(text.repeat(100))),
                OobClient.create().limits(Limits.defaults().withMaxFrameBytes(100))));

        assertThat(errorOf(DssFormatException.class, pair.toServer().request(ECHO, "long", SECOND)))
                .hasMessageContainingAll("at most 100 bytes", "tag 300", MIDDLE.toString());
    }

    @Test
    void nestingIsLimitedAsTheLimitsSay() {
        DssCodec<Integer> deep = DssTypes.INT32;
        for (int level = 0; level < 110; level++) {
            deep = MessageCodec.of(n -> n, item(deep, (Integer n) -> n));
        }
        Topic<Integer> topic = Topic.of(311, deep);
        OobServer.Builder server = OobServer.create().onMessage(topic, into(received));

        assertThat(assertFails(
                        Reason.BAD_DATA,
                        true,
                        closing(PeerPair.inMemory(server, OobClient.create()))
                                .toServer()
                                .tell(topic, 1)))
                .hasMessageContaining("100 deep");
        closing(PeerPair.inMemory(server.limits(Limits.defaults().withMaxDepth(110)), OobClient.create()))
                .toServer()
                .tell(topic, 2)
                .block(PATIENCE);

        assertThat(received).containsExactly(2);
    }
}
