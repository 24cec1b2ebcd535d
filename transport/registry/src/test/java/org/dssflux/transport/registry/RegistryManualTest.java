package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.model.Subscription.Action.DELETE_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Trigger.Action.ONE_SHOT;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The examples of docs/registry.md. */
class RegistryManualTest {
    @Test
    void theExamplesRun() {
        RegistryStore store = RegistryStore.create();
        OobServer.Builder ownUser = OobServer.create().sameUserOnly();
        OobServer server = RegistryServer.serve(store, ownUser).bindNow();
        Registry registry = RegistryClient.connect(server.uri()).block();

        try (server;
                registry) {
            basics(registry);
            leader(registry, store.open());
            watch(registry);
            trigger(registry);
            barrier(registry, store.open());
        }
    }

    private static void basics(Registry registry) {
        Selector node = Selector.container("nodes", "n1", "rack1");
        registry.put(node, KeyValue.of("state", "up"), KeyValue.of("slots", 4)).block();
        String state = registry.entry(node, "state").block().value(String.class);
        Flux<Change> rack = registry.watch(Selector.of("nodes", "rack1"));

        Entry slots = registry.entry(node, "slots").block();
        KeyValue fewer = KeyValue.of("slots", slots.value(Integer.class) - 1);
        boolean claimed = registry.compareAndSet(node, slots.revision(), fewer).block();

        assertThat(state).isEqualTo("up");
        assertThat(claimed).isTrue();
        assertThat(RegistryTestBase.describe(rack.take(2).collectList().block()))
                .containsExactly("EXISTING state=up", "EXISTING slots=3");
    }

    private static void leader(Registry registry, Registry rival) {
        Selector seat = Selector.container("election", "scheduler").with(AddressMode.EPHEMERAL);
        Mono<Boolean> elected = registry.compareAndSet(seat, 0, KeyValue.of("leader", "n1"));

        assertThat(elected.block()).isTrue();
        assertThat(rival.compareAndSet(seat, 0, KeyValue.of("leader", "n2")).block())
                .isFalse();
    }

    private static void watch(Registry registry) {
        Selector states = Selector.of("nodes").withKeys("state");
        Snapshot now = registry.get(states).block();
        Flux<Change> later = registry.watch(states, now.revision());

        registry.delete(states).block();
        assertThat(later.blockFirst().kind()).isEqualTo(Change.Kind.DELETED);
    }

    private static void trigger(Registry registry) {
        Selector job = Selector.container("jobs", "j1");
        Subscription report = Subscription.of(job).withActions(DELETE_AFTER_TRIG);
        Trigger allDone = Trigger.atLevel(job, KeyValue.of("done", 2)).with(ONE_SHOT);
        Flux<Notification> once =
                registry.subscribe(Command.put(job, KeyValue.of("done", 0)), Command.subscribe(report, allDone));

        Tap<Notification> messages = new Tap<>(once);
        registry.await(job).block();
        registry.execute(Command.increment(job.withKeys("done"))).repeat(1).blockLast();
        assertThat(messages.next().changes().get(0).entry().value(Integer.class))
                .isEqualTo(2);
        messages.completes();
    }

    private static void barrier(Registry registry, Registry other) {
        other.barrier(Barrier.of("start", 2, "n2")).subscribe();

        Barrier start = Barrier.of("start", 2, "n1")
                .withData(KeyValue.of("address", "n1:5000"))
                .withTimeout(Duration.ofMinutes(1));
        Map<String, List<KeyValue>> everyone = registry.barrier(start).block();

        assertThat(everyone).containsExactly(Map.entry("n2", List.of()), Map.entry("n1", start.data()));
    }
}
