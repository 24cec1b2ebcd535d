package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.model.Dump.Subject.SUBSCRIPTIONS;
import static org.dssflux.transport.registry.model.Dump.Subject.TRIGGERS;
import static org.dssflux.transport.registry.model.Subscription.Action.DELETE_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Subscription.Action.STARTS_AFTER_TRIG;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class RegistryWatchTest extends RegistryTestBase {
    @Test
    void aWatchGivesWhatIsThereThenEachChangeUntilCancelled() {
        Registry registry = open();
        registry.put(NODE, KeyValue.of("a", 1), KeyValue.of("b", 2)).block();
        Tap<Change> changes = new Tap<>(registry.watch(NODE));
        assertThat(describe(changes.next(2))).containsExactly("EXISTING a=1", "EXISTING b=2");

        registry.put(NODE, KeyValue.of("a", 3), KeyValue.of("c", 4)).block();
        registry.delete(NODE.withKeys("b")).block();
        assertThat(describe(changes.next(3))).containsExactly("CHANGED a=3", "ADDED c=4", "DELETED b=2");

        changes.cancel();
        awaitDump(registry, SUBSCRIPTIONS, "Number of subscriptions: 0");
    }

    @Test
    void aSnapshotAndAWatchJoinWithoutGapOrRepeatWhileAWriterRuns() {
        Registry writer = open();
        Registry reader = open();
        writer.put(NODE, KeyValue.of("n", 0)).block();
        writer.execute(Command.increment(NODE.withKeys("n")))
                .repeat(499)
                .subscribeOn(Schedulers.boundedElastic())
                .subscribe();

        for (int round = 0; round < 5; round++) {
            Snapshot snapshot = reader.get(NODE).block();
            int first = snapshot.entries().get(0).value(Integer.class);
            Flux<Change> after = reader.watch(NODE, snapshot.revision()).take(500 - first);
            List<List<Integer>> counts = Flux.just(after, reader.watch(NODE).takeUntil(change -> count(change) == 500))
                    .flatMapSequential(
                            changes -> changes.map(RegistryWatchTest::count).collectList())
                    .collectList()
                    .block();
            assertThat(counts.get(0)).isEqualTo(upTo500(first + 1));
            assertThat(counts.get(1)).isEqualTo(upTo500(counts.get(1).get(0)));
        }
    }

    private static int count(Change change) {
        return change.entry().value(Integer.class);
    }

    private static List<Integer> upTo500(int first) {
        return IntStream.rangeClosed(first, 500).boxed().toList();
    }

    @Test
    void aWatchCannotStartWhereTheHistoryDoesNotReach() {
        limit(RegistryLimits.defaults().withMaxHistoryBytes(1000));
        Registry registry = open();
        long last = registry.put(NODE, KeyValue.of("n", 1)).repeat(19).blockLast();
        refused(registry.watch(NODE, last - 19), Reason.TOO_OLD);
        refused(registry.watch(NODE, 0), Reason.TOO_OLD);
        refused(registry.watch(NODE, last + 1), Reason.BAD_PARAM);
        assertThat(registry.watch(NODE, last - 1).blockFirst().revision()).isEqualTo(last);
    }

    @Test
    void aStalledSubscriberOverflowsAndNobodyElseWaits() {
        limit(RegistryLimits.defaults().withMaxQueuedBytes(200_000));
        Registry registry = open();
        Registry stalled = open();
        long start = registry.get(NODE).block().revision();
        Tap<Change> healthy = new Tap<>(registry.watch(NODE, 0));
        KeyValue value = KeyValue.of("blob", Bytes.copyOf(new byte[50_000]));

        StepVerifier.create(stalled.watch(NODE).map(Change::revision).index(), 0)
                .then(() -> {
                    awaitDump(registry, SUBSCRIPTIONS, "Number of subscriptions: 2");
                    for (int i = 0; i < 100; i++) {
                        long revision = registry.put(NODE, value).block();
                        assertThat(healthy.next().revision()).isEqualTo(revision);
                    }
                    assertThat(dump(registry, SUBSCRIPTIONS).block()).contains("Number of subscriptions: 1");
                })
                .thenRequest(Long.MAX_VALUE)
                .thenConsumeWhile(numbered -> numbered.getT2() == start + numbered.getT1() + 1)
                .verifyErrorMatches(failure -> RegistryException.is(failure, Reason.OVERFLOW));
    }

    @Test
    void aSnapshotLargerThanTheQueueStillArrives() {
        limit(RegistryLimits.defaults().withMaxQueuedBytes(1000));
        Registry registry = open();
        registry.execute(IntStream.range(0, 2000)
                        .mapToObj(i -> Command.put(Selector.of("nodes", "n" + i), KeyValue.of("n", i)))
                        .toArray(Command[]::new))
                .block();
        assertThat(registry.watch(Selector.of("nodes"))
                        .take(2000)
                        .map(RegistryWatchTest::count)
                        .collectList()
                        .block())
                .isEqualTo(IntStream.range(0, 2000).boxed().toList());
    }

    @Test
    void awaitGivesTheNewestEntryOrWaitsInPlainSight() {
        Registry waiter = deployment().open(new ProcessName(5, 1));
        Registry writer = open();
        CompletableFuture<Change> found = waiter.await(NODE.withKeys("port")).toFuture();
        awaitDump(writer, SUBSCRIPTIONS, "Key: port");
        assertThat(dump(writer, SUBSCRIPTIONS).block()).contains("Requestor: [0,5,1]");

        writer.put(NODE, KeyValue.of("other", 0)).block();
        writer.put(Selector.of("nodes", "n1"), KeyValue.of("port", 1)).block();
        assertThat(count(found.join())).isEqualTo(1);
        writer.put(Selector.of("nodes", "n1"), KeyValue.of("port", 2)).block();
        assertThat(count(waiter.await(NODE.withKeys("port")).block())).isEqualTo(2);
        awaitDump(writer, SUBSCRIPTIONS, "Number of subscriptions: 0");
    }

    @Test
    void subscriptionsAndWaitersHaveQuotasThatAnEndedSessionFrees() {
        limit(RegistryLimits.defaults().withMaxSubscriptions(1).withMaxWaiters(1));
        Registry first = open();
        Registry second = open();
        Tap<Change> watching = new Tap<>(first.watch(NODE));
        Tap<Change> waiting = new Tap<>(first.await(NODE));
        awaitDump(second, SUBSCRIPTIONS, "Number of subscriptions: 2");
        assertThat(refused(second.watch(NODE), Reason.QUOTA)).hasMessageContaining("1 subscriptions");
        assertThat(refused(second.await(NODE), Reason.QUOTA)).hasMessageContaining("1 waiters");

        first.close();

        assertThat(List.of(watching.failure().reason(), waiting.failure().reason()))
                .containsOnly(Reason.CLOSED);
        awaitDump(second, SUBSCRIPTIONS, "Number of subscriptions: 0");
        assertThat(second.index().collectList().block())
                .as("segments made by watches alone")
                .isEmpty();
        second.put(NODE, KeyValue.of("n", 1)).block();
        assertThat(second.watch(NODE).blockFirst().entry())
                .isEqualTo(second.await(NODE).block().entry());
    }

    @Test
    void aStreamCompletesWithItsLastSubscriptionAndTrigger() {
        Registry registry = open();
        registry.put(NODE, KeyValue.of("n", 0)).block();
        Tap<Notification> messages = new Tap<>(registry.subscribe(Command.subscribe(
                Subscription.of(NODE).withActions(DELETE_AFTER_TRIG),
                Trigger.atLevel(NODE, KeyValue.of("n", 1)).with(Trigger.Action.ONE_SHOT))));
        awaitDump(registry, TRIGGERS, "Number of triggers: 1");

        Selector counter = NODE.withKeys("n");
        registry.execute(Command.increment(counter), Command.increment(counter)).block();

        assertThat(describe(messages.next().changes()))
                .as("a level only passed through")
                .containsExactly("EXISTING n=1");
        messages.completes();
    }

    @Test
    void aStreamWhoseCommandFailsLeavesNoSubscription() {
        Registry registry = open();
        refused(
                registry.subscribe(Command.subscribe(Subscription.of(NODE)), Command.increment(NODE.withKeys("n"))),
                Reason.NOT_FOUND);
        assertThat(dump(registry, SUBSCRIPTIONS).block()).contains("Number of subscriptions: 0");
    }

    @Test
    void theLastToCancelATriggerTakesTheSubscriptionsThatDependOnIt() {
        Registry owner = open();
        Registry other = open();
        owner.put(NODE, KeyValue.of("n", 0)).block();
        Subscription dependent = Subscription.of(NODE).withName("dependent").withActions(STARTS_AFTER_TRIG);
        owner.execute(Command.subscribe(
                        List.of(dependent, Subscription.of(NODE).withId(1).withName("independent")),
                        List.of(Trigger.atLevel(NODE, KeyValue.of("n", 1)).withId(7))))
                .block();
        Tap<Notification> joined = new Tap<>(other.subscribe(Command.subscribe(dependent), Command.progress()));
        joined.next();

        owner.execute(Command.cancelTrigger(7)).block();

        joined.completes();
        assertThat(dump(owner, SUBSCRIPTIONS).block()).contains("Number of subscriptions: 1", "name independent");
    }

    @Test
    void twoTriggersOfOneMasterSendAMessageEachOldestFirst() {
        Registry registry = open();
        registry.put(NODE, KeyValue.of("a", 0), KeyValue.of("b", 1)).block();
        Trigger equal = Trigger.whenEqual(NODE.withKeys("a", "b")).with(Trigger.Action.ROUTE_DATA_THRU_ME);
        registry.execute(Command.subscribe(
                        List.of(),
                        List.of(equal.withName("old"), equal.withId(1).withName("new"))))
                .block();
        registry.put(NODE, KeyValue.of("a", 1)).block();

        Tap<Notification> messages = new Tap<>(registry.notifications());
        assertThat(messages.next(2)).extracting(Notification::name).containsExactly("old", "new");
        refused(registry.notifications(), Reason.BAD_PARAM);
        messages.cancel();
        awaitDump(registry, TRIGGERS, "Number of triggers: 0");
    }

    @Test
    void cleaningUpAProcessEndsItsSubscriptions() {
        ProcessName name = new ProcessName(1, 0);
        Registry process = deployment().open(name);
        process.put(Selector.of("orte-job-1", "0.1.0"), KeyValue.of("pid", 1)).block();
        Tap<Change> changes = new Tap<>(process.watch(Selector.of("orte-job-1")));
        changes.next();
        open().execute(Command.cleanupProcess(name)).block();
        changes.completes();
        assertThat(process.index().collectList().block()).isEmpty();
    }
}
