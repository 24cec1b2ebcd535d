package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.wire.Part;
import org.junit.jupiter.api.Test;
import reactor.core.scheduler.NonBlocking;
import reactor.test.scheduler.VirtualTimeScheduler;

/** What the registry keeps for readers who are behind, and what it does when that is too much. */
class SlowReadersTest {
    private static final Selector ALL = Selector.of("nodes");

    /** With 1 MB stored, readers may hold 2.5 MB. */
    private static final RegistryLimits SMALL =
            RegistryLimits.defaults().withMaxStoredBytes(4_000_000).withMaxHistoryBytes(0);

    private final VirtualTimeScheduler timer = VirtualTimeScheduler.create();
    private final RegistryStore store = RegistryStore.create(SMALL, timer);
    private final Registry writer = store.open();
    private final LocalRegistry served = store.open(null, Pace.IN_TURNS);

    /** Writes 100 nodes of 10 kB. */
    private void fill(String segment) {
        for (int i = 0; i < 100; i++) {
            writer.put(Selector.container(segment, "n" + i), KeyValue.of("text", "x".repeat(10_000)))
                    .block();
        }
    }

    private StalledReader<Part> get(Selector selector) {
        return StalledReader.of(served.getParts(selector, List.of()));
    }

    @Test
    void oldVersionsCountOnceAndTheHeaviestReaderIsTurnedAway() {
        writer.put(Selector.container("other", "n"), KeyValue.of("a", 1), KeyValue.of("b", 2))
                .block();
        StalledReader<String> light = StalledReader.of(writer.index("other"));
        List<StalledReader<String>> heavy = new ArrayList<>();
        fill("nodes");
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 20; i++) {
                heavy.add(StalledReader.of(writer.dump(Dump.of(Dump.Subject.SEGMENTS))));
            }
            fill("nodes");
        }

        assertThat(heavy.subList(0, 20))
                .allSatisfy(oldest -> assertThat(oldest.refusal())
                        .returns(Reason.OVERFLOW, RegistryException::reason)
                        .hasMessageContaining("maxStoredBytes"));
        assertThat(heavy.subList(40, 60))
                .allSatisfy(newest -> assertThat(newest.finish()).hasSizeGreaterThan(500));
        assertThat(light.finish()).containsExactly("n", "a", "b");
    }

    @Test
    void aReaderIsNotChargedForVersionsThatItNeverSees() {
        fill("nodes");
        StalledReader<Part> reader = get(ALL);
        for (int round = 0; round < 10; round++) {
            fill("nodes");
            fill("other");
            writer.get(Selector.of("other")).block();
        }
        assertThat(reader.finish()).hasSize(2 * 100 + 2);
    }

    @Test
    void aLargeReadWaitsForRoomAndASmallOneDoesNot() {
        List<StalledReader<Part>> earlier = crowd();
        CompletableFuture<Part> large = served.getParts(ALL, List.of()).next().toFuture();
        timer.advanceTimeBy(Duration.ofSeconds(1));
        assertThat(get(Selector.of("nodes", "n1")).finish()).hasSize(4);
        assertThat(large).isNotDone();

        earlier.forEach(StalledReader::finish);
        timer.advanceTimeBy(Duration.ofMillis(100));
        assertThat(large).isCompleted();
    }

    @Test
    void stalledReadersHoldUpALargeReadOnlyForAWhile() {
        crowd();
        CompletableFuture<Change> first = served.watch(ALL).next().toFuture();
        timer.advanceTimeBy(Duration.ofSeconds(2));
        assertThat(first).isNotDone();
        timer.advanceTimeBy(Duration.ofSeconds(1));
        assertThat(first.join().tokens()).containsExactly("n0");
    }

    private List<StalledReader<Part>> crowd() {
        fill("nodes");
        StalledReader<Part> first = get(ALL);
        fill("nodes");
        StalledReader<Part> second = get(ALL);
        fill("nodes");
        return List.of(first, second);
    }

    @Test
    void messagesThatDifferShareABoundWithNoneExempt() {
        for (int i = 0; i < 20; i++) {
            Selector own = Selector.container("nodes", "n" + i);
            StalledReader.of(served.subscribe(Command.subscribe(Subscription.of(own)), Command.progress()));
            writer.execute(Command.put(own, KeyValue.of("text", "x".repeat(500_000))), Command.delete(own))
                    .block();
        }
        assertThat(writer.dump(Dump.of(Dump.Subject.SUBSCRIPTIONS))
                        .filter(line -> line.contains("Requestor"))
                        .count()
                        .block())
                .as("each is 1 MB behind, far below its own limit")
                .isBetween(1L, 3L);
    }

    @Test
    void aLongSearchLeavesTheThreadThatAskedEvenIfItFindsNothing() {
        for (int i = 0; i < 2000; i++) {
            writer.put(Selector.container("nodes", "n" + i), KeyValue.of("n", i))
                    .block();
        }
        CompletableFuture<Thread> answering = new CompletableFuture<>();
        served.getParts(ALL, List.of(KeyValue.of("n", -1)))
                .subscribe(part -> answering.complete(Thread.currentThread()));
        assertThat(answering.join()).isInstanceOf(NonBlocking.class);
    }

    @Test
    void theMembersOfALargeBarrierShareItsArrivals() {
        int size = 2000;
        List<StalledReader<Arrival>> members = IntStream.range(0, size)
                .mapToObj(i -> StalledReader.of(served.join(Barrier.of("start", size, "m" + i))))
                .toList();
        for (int i : List.of(0, size - 1)) {
            assertThat(members.get(i).finish())
                    .map(Arrival::count)
                    .isEqualTo(IntStream.rangeClosed(1, size).boxed().toList());
        }
    }
}
