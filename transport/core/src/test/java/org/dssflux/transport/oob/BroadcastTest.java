package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.scheduler.VirtualTimeScheduler;

class BroadcastTest extends DaemonTestBase {
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** The controller's clock stands still until the 199 have answered, so none of them waited for the deadline. */
    @Test
    void oneStalledPeerOfTwoHundredDelaysNoOther() {
        VirtualTimeScheduler clock = VirtualTimeScheduler.create();
        OobServer controller = start(OobServer.create().name(MIDDLE).timerScheduler(clock));
        TestLink link = closing(TestLink.overLoopback());
        for (int vpid : upTo(200)) {
            OobClient.Builder daemon = OobClient.create()
                    .name(new ProcessName(1, vpid))
                    .onRequest(NUMBER, (peer, n) -> Mono.just(n + vpid));
            connect(vpid == 0 ? link.attach(daemon) : daemon, controller.uri());
        }
        controller.events().take(200).blockLast(PATIENCE);
        link.stall();

        StepVerifier.create(controller
                        .broadcast(peer -> peer.request(NUMBER, 1000, PATIENCE), DEADLINE)
                        .buffer(199))
                .assertNext(answered -> assertThat(answered)
                        .allMatch(outcome -> outcome.reply()
                                .equals(Optional.of(1000 + (int) outcome.name().vpid())))
                        .doesNotHaveDuplicates()
                        .hasSize(199))
                .then(() -> clock.advanceTimeBy(DEADLINE))
                .assertNext(late -> assertThat(late).singleElement().satisfies(outcome -> {
                    assertThat(outcome.name()).isEqualTo(new ProcessName(1, 0));
                    assertFails(
                            StreamException.Reason.DEADLINE,
                            true,
                            Mono.error(outcome.failure().orElseThrow()));
                }))
                .expectComplete()
                .verify(PATIENCE);
    }

    @Test
    void learnedPeersAreDialledAndEachFailureIsItsOwn() throws IOException {
        VirtualTimeScheduler clock = VirtualTimeScheduler.create();
        OobServer controller = start(OobServer.create().name(MIDDLE).timerScheduler(clock));
        ProcessName frozen = new ProcessName(1, 1);
        controller.learn(controller.uri());
        controller.learn(start(echoing(LOW)).uri());
        controller.learn(uri(HIGH, refusing()));
        controller.learn(uri(frozen, silent()));

        Map<ProcessName, Outcome<String>> outcomes = controller
                .broadcast(peer -> peer.request(ECHO, "hi", PATIENCE), DEADLINE)
                .index((index, outcome) -> {
                    if (index == 1) {
                        clock.advanceTimeBy(DEADLINE);
                    }
                    return outcome;
                })
                .collectMap(Outcome::name)
                .block(PATIENCE);

        assertThat(outcomes).containsOnlyKeys(LOW, HIGH, frozen);
        assertThat(outcomes.get(LOW).reply()).contains("hi");
        assertFails(
                PeerException.Reason.NOT_LISTENING,
                Mono.error(outcomes.get(HIGH).failure().orElseThrow()));
        assertFails(
                StreamException.Reason.DEADLINE,
                false,
                Mono.error(outcomes.get(frozen).failure().orElseThrow()));
        assertThat(((StreamException) outcomes.get(frozen).failure().orElseThrow()).peer())
                .contains(frozen);
    }

    @Test
    void eventsTellWhoComesAndGoesButNotWhoReconnects() {
        TestLink link = closing(TestLink.inMemory());
        OobServer server = start(link.attach(OobServer.create().name(MIDDLE)));
        Peer early = connect(link.attach(OobClient.create().name(LOW)), server.uri());
        Mono<List<String>> events = begin(server.events()
                .map(event -> event.peer().name().family()
                        + (event instanceof PeerEvent.Left left
                                ? left.failure().isPresent() ? " lost" : " left"
                                : " joined"))
                .collectList());

        connect(link.attach(OobClient.create().name(HIGH)), server.uri());
        link.cut();
        link.clock().advanceTimeBy(Duration.ofSeconds(1));
        early.shutdown().block(PATIENCE);
        link.takeDown();
        link.clock().advanceTimeBy(Limits.defaults().resumeTimeout());
        server.close();

        assertThat(events.block(PATIENCE)).containsExactly("7 joined", "9 joined", "7 left", "9 lost");
        assertThat(server.broadcast(peer -> peer.tell(COUNT, 1), DEADLINE)
                        .count()
                        .block(PATIENCE))
                .isZero();
    }

    @Test
    void theDeadlineMayBeEndless() {
        PeerPair pair = closing(PeerPair.inMemory(OobServer.create(), OobClient.create()));

        assertThat(pair.server()
                        .broadcast(peer -> Mono.just(1), ChronoUnit.FOREVER.getDuration())
                        .blockLast(PATIENCE)
                        .reply())
                .contains(1);
    }
}
