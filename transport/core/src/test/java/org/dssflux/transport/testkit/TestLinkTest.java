package org.dssflux.transport.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class TestLinkTest {
    private static final Topic<Integer> NUMBERS = Topic.of(200, INT32);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final List<Integer> received = new CopyOnWriteArrayList<>();
    final OobServer.Builder server = OobServer.create()
            .onStream(NUMBERS, (peer, values) -> values.doOnNext(received::add).then());

    @Test
    void aPairHasTheNamesChosen() {
        ProcessName daemon = new ProcessName(0x0007_0000, 0);
        ProcessName tool = new ProcessName(0x0009_0000, 5);
        try (PeerPair pair =
                PeerPair.inMemory(server.name(daemon), OobClient.create().name(tool))) {
            assertThat(pair.toServer().name()).isEqualTo(daemon);
            assertThat(pair.toClient().name()).isEqualTo(tool);
        }
    }

    @Test
    void inMemoryEverythingHappensOnTheCallersThread() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        OobServer.Builder watching = OobServer.create()
                .onStream(
                        NUMBERS,
                        (peer, values) -> values.doOnEach(signal -> threads.add(Thread.currentThread()))
                                .then());
        try (PeerPair pair = PeerPair.inMemory(watching, OobClient.create())) {
            pair.link().cutAfter(Direction.TO_SERVER, 1000);
            var sent = pair.toServer().send(NUMBERS, Flux.range(0, 1000)).toFuture();
            pair.advance(Duration.ofSeconds(1));

            assertThat(sent).isCompleted();
            assertThat(threads).containsExactly(Thread.currentThread());
        }
    }

    @Test
    void valuesSurviveASplitAtEveryByteInBothDirections() {
        OobClient.Builder client = OobClient.create()
                .plain()
                .onStream(
                        NUMBERS,
                        (peer, values) -> values.doOnNext(received::add).then());
        try (PeerPair pair = PeerPair.inMemory(server, client)) {
            pair.link().split(1);

            assertThat(pair.toServer().send(NUMBERS, Flux.just(1, 2)).toFuture())
                    .isCompleted();
            assertThat(pair.toClient().send(NUMBERS, Flux.just(3, 4)).toFuture())
                    .isCompleted();
            assertThat(received).containsExactly(1, 2, 3, 4);
        }
    }

    @Test
    void aCutFallsOnTheByteNamed() {
        try (PeerPair pair = PeerPair.inMemory(server, OobClient.create().plain())) {
            long before = pair.link().bytes(Direction.TO_SERVER);
            pair.link().cutAfter(Direction.TO_SERVER, 64 + 3 * 8 - 1);

            assertThat(pair.toServer().send(NUMBERS, Flux.range(0, 10)).toFuture())
                    .isCompletedExceptionally();
            assertThat(received).containsExactly(0, 1);
            assertThat(pair.link().bytes(Direction.TO_SERVER) - before).isEqualTo(87);
            assertThat(pair.link().connections()).isZero();
        }
    }

    @Test
    void overLoopbackAStallAndAnOutageHoldValuesBackUntilRestored() {
        try (PeerPair pair = PeerPair.overLoopback(server, OobClient.create())) {
            for (Runnable fault : List.<Runnable>of(pair.link()::stall, pair.link()::takeDown)) {
                received.clear();
                fault.run();
                StepVerifier.create(pair.toServer().send(NUMBERS, Flux.just(1, 2)))
                        .expectSubscription()
                        .expectNoEvent(Duration.ofMillis(100))
                        .then(() -> assertThat(received).isEmpty())
                        .then(pair.link()::restore)
                        .expectComplete()
                        .verify(PATIENCE);
                assertThat(received).containsExactly(1, 2);
            }
        }
    }

    @Test
    void aPairThatIsRefusedThrowsTheReason() {
        assertThatThrownBy(() -> PeerPair.inMemory(server.acceptIf(peer -> false), OobClient.create()))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("does not accept");
    }
}
