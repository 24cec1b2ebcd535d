package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.scheduler.VirtualTimeScheduler;

/** One session for each name, whoever dials and however often a process restarts. */
class NamesTest extends DaemonTestBase {
    @Test
    void crossedDialsEndWithOneConnection() throws Exception {
        crossDials(20);
    }

    @Test
    @Tag("long")
    @Timeout(600)
    void fiveHundredCrossedDialsEndWithOneConnection() throws Exception {
        crossDials(500);
    }

    private void crossDials(int rounds) throws Exception {
        for (int round = 0; round < rounds; round++) {
            TestLink link = closing(TestLink.overLoopback());
            List<Integer> atLow = new CopyOnWriteArrayList<>();
            List<Integer> atHigh = new CopyOnWriteArrayList<>();
            OobServer low = start(link.attach(OobServer.create().name(LOW).onMessage(COUNT, into(atLow))));
            OobServer high = start(link.attach(OobServer.create().name(HIGH).onMessage(COUNT, into(atHigh))));
            List<PeerEvent> events = new CopyOnWriteArrayList<>();
            Flux.merge(low.events(), high.events()).subscribe(events::add);
            low.learn(high.uri());
            high.learn(low.uri());

            CyclicBarrier together = new CyclicBarrier(2);
            Mono.when(tellTen(low, HIGH, together), tellTen(high, LOW, together))
                    .block(PATIENCE);

            assertThat(atLow).isEqualTo(upTo(10));
            assertThat(atHigh).isEqualTo(upTo(10));
            await(() -> link.connections() == 1 && events.size() >= 2);
            assertThat(events).hasSize(2).hasOnlyElementsOfType(PeerEvent.Joined.class);
            assertThat(events).allMatch(event -> event.peer().metrics().reconnects() == 0);
            closeResources();
        }
    }

    private static Mono<Void> tellTen(OobServer from, ProcessName to, CyclicBarrier together) {
        return Mono.fromCallable(together::await)
                .then(Mono.when(upTo(10).stream()
                        .map(n -> from.peer(to).flatMap(peer -> peer.tell(COUNT, n)))
                        .toList()))
                .subscribeOn(Schedulers.boundedElastic());
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void dialsThatCrossExactlyKeepOneConnection(boolean plain, boolean lowFirst) {
        TestLink link = closing(TestLink.inMemory());
        OobServer low = start(link.attach(plain ? echoing(LOW).plain() : echoing(LOW)));
        OobServer high = start(link.attach(plain ? echoing(HIGH).plain() : echoing(HIGH)));
        low.learn(high.uri());
        high.learn(low.uri());
        link.stall();
        Mono<List<Peer>> both = begin(
                (lowFirst ? Flux.merge(low.peer(HIGH), high.peer(LOW)) : Flux.merge(high.peer(LOW), low.peer(HIGH)))
                        .collectList());
        link.restore();
        link.clock().advanceTimeBy(Duration.ofSeconds(5));

        assertThat(both.block(PATIENCE)).hasSize(2).noneMatch(Peer::isDisposed);
        assertThat(link.connections()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPeerBehindNatIsReachedOverItsOwnConnection(boolean hiddenIsLower) throws IOException {
        OobServer open = start(echoing(MIDDLE).limits(Limits.defaults().withHandshakeTimeout(Duration.ofMinutes(5))));
        OobServer hidden = start(echoing(hiddenIsLower ? LOW : HIGH));
        open.learn(uri(hidden.name(), silent()));
        hidden.learn(open.uri());

        Mono<Peer> dialledInVain = begin(open.peer(hidden.name()));
        assertEchoes(hidden.peer(MIDDLE).block(PATIENCE));

        assertEchoes(dialledInVain.block(PATIENCE));
    }

    @Test
    void aNameIsKnownFromAUriOrFromWhoConnects() {
        OobServer server = start(echoing(MIDDLE));
        assertFails(PeerException.Reason.UNKNOWN_PEER, server.peer(LOW));
        assertFails(PeerException.Reason.UNKNOWN_PEER, server.peer(MIDDLE));

        connect(OobClient.create().name(LOW).onRequest(ECHO, (peer, text) -> Mono.just(text)), server.uri());
        assertEchoes(server.peer(LOW).block(PATIENCE));

        server.learn(start(echoing(HIGH)).uri());
        assertThat(server.peers()).hasSize(1);
        Peer dialled = server.peer(HIGH).block(PATIENCE);
        assertThat(server.peer(HIGH).block(PATIENCE)).isSameAs(dialled);
        server.forget(HIGH);
        dialled.shutdown().block(PATIENCE);
        assertFails(PeerException.Reason.UNKNOWN_PEER, server.peer(HIGH));
    }

    @Test
    void twoLivePeersCannotShareAName() {
        OobServer server = start(echoing(MIDDLE));
        Peer first = connect(OobClient.create().name(HIGH), server.uri());

        assertThat(assertFails(
                        PeerException.Reason.NAME_IN_USE,
                        OobClient.create().name(HIGH).connect(server.uri())))
                .hasMessageContaining("a live process named " + HIGH);
        assertFails(
                PeerException.Reason.REFUSED,
                OobClient.create().name(HIGH).plain().connect(server.uri()));
        assertFails(
                PeerException.Reason.NAME_IN_USE,
                OobClient.create().name(MIDDLE).connect(server.uri()));
        assertEchoes(first);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartedPeerReplacesItsOldSession(boolean oldConnectionLingers) {
        VirtualTimeScheduler clock = VirtualTimeScheduler.create();
        OobServer server = start(echoing(MIDDLE).timerScheduler(clock));
        TestLink link = closing(TestLink.overLoopback());
        connect(link.attach(OobClient.create().name(LOW).onRequest(ECHO, (peer, text) -> Mono.never())), server.uri());
        Mono<List<PeerEvent>> events = begin(server.events().take(3).collectList());
        Mono<String> pending = begin(server.peer(LOW).block(PATIENCE).request(ECHO, "anyone?", Duration.ofDays(1)));
        if (oldConnectionLingers) {
            link.stall();
        } else {
            link.takeDown();
        }

        CompletableFuture<Peer> restarted =
                OobClient.create().name(LOW).connect(server.uri()).toFuture();
        await(() -> {
            clock.advanceTimeBy(Duration.ofMillis(4));
            return restarted.isDone();
        });

        assertEchoes(restarted.join());
        assertThat(errorOf(StreamException.class, pending).reason()).isEqualTo(StreamException.Reason.PEER_LOST);
        List<PeerEvent> seen = events.block(PATIENCE);
        assertThat(((PeerEvent.Left) seen.get(1)).failure().orElseThrow().reason())
                .isEqualTo(PeerException.Reason.RESTARTED);
        assertThat(server.peers()).containsExactly(seen.get(2).peer());
    }

    @Test
    void aSessionLooksForItsPeerAtTheAddressLearnedLast() {
        TestLink link = closing(TestLink.inMemory());
        OobServer controller = start(link.attach(echoing(MIDDLE)));
        OobServer crashed = start(link.attach(echoing(LOW)));
        controller.learn(crashed.uri());
        Peer old = controller.peer(LOW).block(PATIENCE);
        link.takeDown();
        crashed.dispose();
        link.clock().advanceTimeBy(Duration.ofSeconds(1));

        controller.learn(start(link.attach(echoing(LOW))).uri());
        link.restore();
        link.clock().advanceTimeBy(Duration.ofSeconds(2));

        assertThat(old.isDisposed()).isTrue();
        assertFails(PeerException.Reason.RESTARTED, old.onClose());
        assertEchoes(controller.peer(LOW).block(PATIENCE));
    }

    @Test
    void aFullServerSaysSo() {
        TestLink link = closing(TestLink.inMemory());
        OobServer server =
                start(link.attach(echoing(MIDDLE).limits(Limits.defaults().withMaxSessions(1))));
        Peer first = connect(link.attach(OobClient.create()), server.uri());

        assertFails(PeerException.Reason.BUSY, link.attach(OobClient.create()).connect(server.uri()));
        first.shutdown().block(PATIENCE);
        assertEchoes(connect(link.attach(OobClient.create()), server.uri()));
    }
}
