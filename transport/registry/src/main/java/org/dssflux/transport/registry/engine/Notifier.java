package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.dssflux.transport.registry.wire.Part;

/**
 * Turns changes into messages: live events first, then the triggers that they fire. Subscriptions share runs of events,
 * so the work grows with the events plus the subscriptions, and not with their product.
 */
final class Notifier {
    /** What decides a subscription's report. */
    private record Question(Sieve sieve, List<EventRun> runs) {}

    /** The changes to tell, and the step of the first of them. */
    private record Report(long step, Parcel<Part> changes) {}

    private record Addressed(LiveSubscription to, Report report) {}

    private static final Comparator<Addressed> OLDEST_FIRST =
            Comparator.<Addressed>comparingLong(each -> each.report().step()).thenComparing(Addressed::to, Slots.ORDER);

    private final Store store;
    private final Interests interests;
    private final PendingMessages outbox;
    private final List<Interest> finished = new ArrayList<>();
    /** The events yet to be announced, for each group of subscriptions that may want them. */
    private IdentityHashMap<Set<LiveSubscription>, EventRun> unannounced = new IdentityHashMap<>(2);

    Notifier(Store store, Interests interests, PendingMessages outbox) {
        this.store = store;
        this.interests = interests;
        this.outbox = outbox;
    }

    void afterStep(List<LiveTrigger> newTriggers) {
        List<Event> events = store.journal.takeFresh();
        for (Event event : events) {
            interests.subscriptionIndex.forEachGroup(
                    event,
                    group -> unannounced
                            .computeIfAbsent(group, first -> new EventRun())
                            .add(event));
        }
        if (interests.triggerIndex.isEmpty()) {
            return;
        }
        // Only a change to one of its counters can change a trigger's condition.
        Set<LiveTrigger> affected = new TreeSet<>(Slots.ORDER);
        affected.addAll(newTriggers);
        for (Event event : events) {
            var place = new LiveTrigger.Place(event.segment, event.identity, event.entry.key());
            affected.addAll(interests.triggerIndex.get(place));
        }
        for (LiveTrigger trigger : affected) {
            if (trigger.fires(store)) {
                announce();
                fire(trigger);
            }
        }
    }

    /** Announces the rest, and removes what was to last only until a trigger fired. */
    void afterRequest() {
        announce();
        finished.forEach(interest -> interests.remove(interest, false));
        finished.clear();
    }

    /** Tells the subscriptions of the events so far. Call it before any of them comes, goes or gets a snapshot. */
    void announce() {
        if (unannounced.isEmpty()) {
            return;
        }
        Map<LiveSubscription, List<EventRun>> runsOf = new HashMap<>();
        unannounced.forEach((group, run) -> {
            for (LiveSubscription subscription : group) {
                if (subscription.active.get()) {
                    runsOf.computeIfAbsent(subscription, first -> new ArrayList<>(1))
                            .add(run);
                }
            }
        });
        unannounced = new IdentityHashMap<>(2);
        Map<Question, Optional<Report>> answers = new HashMap<>();
        List<Addressed> reports = new ArrayList<>();
        runsOf.forEach((subscription, runs) -> answers.computeIfAbsent(
                        new Question(subscription.sieve, runs), question -> report(question.sieve(), question.runs()))
                .ifPresent(report -> reports.add(new Addressed(subscription, report))));
        reports.sort(OLDEST_FIRST);
        reports.forEach(each -> tellAll(each.to(), each.report().changes()));
    }

    private static Optional<Report> report(Sieve sieve, List<EventRun> runs) {
        Supplier<Iterator<Event>> events =
                () -> SortedMerge.of(runs.stream().map(EventRun::contents).toList(), event -> event.revision);
        for (Iterator<Event> all = events.get(); all.hasNext(); ) {
            Event event = all.next();
            if (sieve.reporter(event) != null) {
                long backlog = runs.stream().mapToLong(run -> run.backlog).sum();
                return Optional.of(new Report(event.step, sieve.report(runs, backlog, () -> Walk.over(events.get()))));
            }
        }
        return Optional.empty();
    }

    private void tellAll(LiveSubscription subscription, Parcel<Part> changes) {
        subscription.requestors.list().forEach(requestor -> outbox.tell(requestor, changes));
    }

    private void fire(LiveTrigger trigger) {
        Requestor master = trigger.master.get().orElse(null);
        List<PendingMessages.DraftBlock> routed = new ArrayList<>();
        if (master != null && trigger.actions.contains(Trigger.Action.INCLUDE_TRIG_CNTRS)) {
            routed.add(new PendingMessages.DraftBlock(null, null, List.of(counters(trigger))));
        }
        for (LiveTrigger.Link link : trigger.links.list()) {
            LiveSubscription subscription = link.subscription;
            if (master != null && subscription.name != null) {
                routed.add(
                        new PendingMessages.DraftBlock(null, subscription.name, List.of(subscription.snapshot(store))));
            } else {
                tellAll(subscription, subscription.snapshot(store));
            }
            subscription.active.set(true);
            if (subscription.actions.contains(Subscription.Action.DELETE_AFTER_TRIG)) {
                finished.add(subscription);
            }
        }
        if (master != null) {
            outbox.tellMaster(master, routed);
        }
        if (trigger.actions.contains(Trigger.Action.ONE_SHOT)) {
            finished.add(trigger);
        }
    }

    private Parcel<Part> counters(LiveTrigger trigger) {
        List<Container> counters = new ArrayList<>();
        for (int i = 0; i < trigger.counters.size(); i++) {
            Entry entry = trigger.readings.get().get(i).orElseThrow();
            counters.add(new Container(trigger.counters.get(i).place().segment(), List.of(), List.of(entry), Set.of()));
        }
        long revision = store.journal.revision();
        long weight = Weights.ofCopy(counters);
        return new Parcel<>(
                weight,
                List.of(),
                weight,
                () -> Walk.over(counters).flatMap(counter -> Excerpt.copied(revision, counter)));
    }
}
