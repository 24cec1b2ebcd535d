package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Heartbeats, redialling, giving up, and closing, in virtual time. */
class LifecycleTest extends StreamTestBase {
    final Receiver<Long> receiver = Receiver.taking(10);

    @Test
    void heartbeatsStayQuietWhileIdleAndUnderBackpressure() {
        Limits hasty = Limits.defaults().withSilenceTimeout(Duration.ofSeconds(1));
        PeerPair pair = inMemory(server().limits(hasty).onStream(NUMBERS, receiver));

        pair.advance(Duration.ofMinutes(2));
        var sent = pair.toServer().send(NUMBERS, endless()).toFuture();
        pair.advance(Duration.ofMinutes(2));

        assertThat(sent).isNotDone();
        assertThat(pair.toServer().metrics().reconnects()).isZero();
    }

    @Test
    void heartbeatsFindASilentPeer() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer()
                .send(NUMBERS, numbers(5).concatWith(Mono.never()))
                .toFuture();

        pair.link().stall();
        pair.advance(Duration.ofSeconds(15 + 30 - 1));
        assertThat(sent).isNotDone();
        pair.advance(Duration.ofSeconds(5));

        assertThat(causeOf(failureOf(sent))).isEqualTo(PeerException.Reason.SILENT);
        assertThat(causeOf(failureOf(receiver.ended))).isEqualTo(PeerException.Reason.SILENT);
    }

    @Test
    void aStreamResumesAfterASilenceThatEndedItsConnection() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer().send(NUMBERS, numbers(50_000)).toFuture();

        pair.link().stall();
        receiver.requestUnbounded();
        pair.advance(Duration.ofSeconds(35));
        pair.link().restore();
        pair.advance(Duration.ofSeconds(2));

        assertThat(sent).isCompleted();
        assertThat(receiver.values).isEqualTo(upTo(50_000));
        assertThat(pair.toServer().metrics().reconnects()).isOne();
    }

    @Test
    void redialsBackOffWithJitter() {
        List<Long> tries = new ArrayList<>();
        AtomicReference<TestLink> link = new AtomicReference<>();
        // The rule runs on each connection that the client makes, and the server never gets as far as welcoming one.
        PeerPair pair = inMemory(server(), client().acceptIf(peer -> {
            if (link.get() != null) {
                tries.add(link.get().clock().now(TimeUnit.MICROSECONDS));
                link.get().cut();
            }
            return true;
        }));
        link.set(pair.link());

        pair.link().cut();
        pair.advance(Duration.ofSeconds(25));

        List<Long> gaps = IntStream.range(1, tries.size())
                .mapToObj(i -> tries.get(i) - tries.get(i - 1))
                .toList();
        assertThat(gaps).hasSizeBetween(20, 70);
        assertThat(gaps.get(0)).isLessThan(20_000);
        assertThat(gaps.subList(10, gaps.size())).allMatch(gap -> gap >= 500_000 && gap <= 1_000_000);
        assertThat(Set.copyOf(gaps.subList(10, gaps.size()))).hasSizeGreaterThan(5);
    }

    @ParameterizedTest(name = "with a stream: {0}")
    @ValueSource(booleans = {false, true})
    void aProxyThatResetsJustAfterEachHandshakeIsNotDialledInAStorm(boolean withStream) {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        if (withStream) {
            pair.toServer().send(NUMBERS, endless()).onErrorComplete().subscribe();
        }
        pair.toServer()
                .states()
                .filter(state -> state.status() == PeerState.Status.CONNECTED)
                .take(2000)
                .delayElements(Duration.ofMillis(1), pair.link().clock())
                .subscribe(connected -> pair.link().cut());

        pair.advance(Duration.ofSeconds(5));

        assertThat(pair.toServer().metrics().reconnects()).isBetween(5L, withStream ? 100L : 20L);
    }

    @Test
    void afterTheDeadlineBothEndsFailWithTheirCounts() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer()
                .send(NUMBERS, numbers(12).concatWith(Mono.never()))
                .toFuture();
        receiver.started.join().confirm(4);

        pair.link().takeDown();
        pair.advance(Duration.ofSeconds(29));
        assertThat(sent).isNotDone();
        pair.advance(Duration.ofSeconds(1));

        assertThat(failureOf(sent).progress()).isEqualTo(new Progress(12, 10, 4, 0));
        receiver.requestUnbounded();
        assertThat(receiver.values).isEqualTo(upTo(12));
        assertThat(failureOf(receiver.ended).reason()).isEqualTo(Reason.PEER_LOST);
        assertThat(pair.server().peers()).isEmpty();
    }

    @Test
    void aRestartedPeerFailsTheStreamAtOnceAndGetsNoneOfIt() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer().send(NUMBERS, endless()).toFuture();
        receiver.started.join().confirm(4);
        Receiver<Long> successor = Receiver.eager();

        pair.link().takeDown();
        pair.server().dispose();
        pair.advance(Duration.ofMillis(1));
        OobServer restarted = pair.link()
                .attach(server().port(pair.server().address().getPort()).onStream(NUMBERS, successor))
                .bindNow();
        closing(restarted::dispose);
        pair.link().restore();
        pair.advance(Duration.ofSeconds(1));

        assertThat(causeOf(failureOf(sent))).isEqualTo(PeerException.Reason.RESTARTED);
        assertThat(failureOf(sent)).hasMessageContaining("10 delivered, 4 confirmed");
        assertThat(successor.runs).hasValue(0);
    }

    @Test
    void shutdownFinishesWhatIsInFlightEvenThroughACutAndRefusesWhatIsNew() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer().send(NUMBERS, numbers(50_000)).toFuture();

        var down = pair.server().shutdown(Duration.ofSeconds(10)).toFuture();
        StreamException late =
                failureOf(pair.toServer().send(NUMBERS, numbers(1)).toFuture());
        assertThat(late.reason()).isEqualTo(Reason.CLOSED);
        assertThat(late.mayHaveRun()).isFalse();
        pair.link().cut();
        pair.advance(Duration.ofSeconds(1));
        assertThat(down).isNotDone();

        receiver.requestUnbounded();
        assertThat(sent).isCompleted();
        assertThat(receiver.values).isEqualTo(upTo(50_000));
        assertThat(down).isCompleted();
        assertThat(pair.toServer().onClose().toFuture()).isCompleted();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCloseFailsWhatIsLeftAtItsDeadline(boolean byServer) {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        var sent = pair.toServer().send(NUMBERS, endless()).toFuture();
        Duration grace = Duration.ofSeconds(10);

        var closed = (byServer ? pair.server().shutdown(grace) : pair.toServer().shutdown(grace)).toFuture();
        pair.advance(grace.minusMillis(1));
        assertThat(closed).isNotDone();
        pair.advance(Duration.ofMillis(1));

        assertThat(closed).isCompleted();
        assertThat(causeOf(failureOf(sent))).isEqualTo(PeerException.Reason.CLOSED);
        receiver.requestUnbounded();
        assertThat(causeOf(failureOf(receiver.ended))).isEqualTo(PeerException.Reason.CLOSED);
    }

    @Test
    void aHandlerThatNeverTakesTheRestOfALostStreamIsStopped() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        pair.toServer().send(NUMBERS, endless()).toFuture();

        pair.toServer().dispose();
        assertThat(pair.toClient().metrics().bytesHeld()).isPositive();
        pair.advance(Duration.ofSeconds(30));

        assertThat(failureOf(receiver.ended).reason()).isEqualTo(Reason.PEER_LOST);
        assertThat(pair.toClient().metrics().bytesHeld()).isZero();
    }
}
