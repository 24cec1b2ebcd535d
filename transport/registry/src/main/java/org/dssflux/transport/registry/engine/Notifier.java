package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification.Block;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;

/** Turns the changes of one step into messages: live events first, then the triggers that they fire. */
final class Notifier {
    private final Store store;
    private final Interests interests;
    private final Outbox outbox;
    private final List<Interest> finished = new ArrayList<>();

    Notifier(Store store, Interests interests, Outbox outbox) {
        this.store = store;
        this.interests = interests;
        this.outbox = outbox;
    }

    void afterStep(List<LiveTrigger> newTriggers) {
        List<Event> events = store.journal.takeFresh();
        announce(events);
        if (interests.triggerIndex.isEmpty()) {
            return;
        }
        // Only a change to one of its counters can change a trigger's condition.
        Set<LiveTrigger> affected = new TreeSet<>(Slots.ORDER);
        affected.addAll(newTriggers);
        for (Event event : events) {
            var place = new LiveTrigger.Place(
                    event.segment(), event.identity(), event.entry().key());
            affected.addAll(interests.triggerIndex.get(place));
        }
        for (LiveTrigger trigger : affected) {
            if (trigger.fires(store)) {
                fire(trigger);
            }
        }
    }

    /** Removes what was to last only until a trigger fired. */
    void afterRequest() {
        finished.forEach(interest -> interests.remove(interest, false));
        finished.clear();
    }

    private void announce(List<Event> events) {
        Map<LiveSubscription, List<Change>> reports = new TreeMap<>(Slots.ORDER);
        for (Event event : events) {
            Set<LiveSubscription> candidates = new HashSet<>();
            interests.subscriptionIndex.collect(event, candidates);
            Map<Set<AddressMode>, Change> told = new HashMap<>();
            for (LiveSubscription subscription : candidates) {
                Change change = subscription.report(event, told);
                if (change != null) {
                    reports.computeIfAbsent(subscription, first -> new ArrayList<>())
                            .add(change);
                }
            }
        }
        reports.forEach(this::tellAll);
    }

    private void tellAll(LiveSubscription subscription, List<Change> changes) {
        subscription.requestors.list().forEach(requestor -> outbox.tell(requestor, changes));
    }

    private void fire(LiveTrigger trigger) {
        Requestor master = trigger.master;
        List<Block> routed = new ArrayList<>();
        if (master != null && trigger.actions.contains(Trigger.Action.INCLUDE_TRIG_CNTRS)) {
            routed.add(new Block(
                    null, null, trigger.counters.stream().map(this::current).toList()));
        }
        for (LiveTrigger.Link link : trigger.links.list()) {
            LiveSubscription subscription = link.subscription;
            if (master != null && subscription.name != null) {
                routed.add(new Block(null, subscription.name, subscription.snapshot(store)));
            } else {
                tellAll(subscription, subscription.snapshot(store));
            }
            subscription.active = true;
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

    private Change current(LiveTrigger.Counter counter) {
        Entry entry = Objects.requireNonNull(counter.place().read(store), "a trigger fires only with all its counters");
        Container where = new Container(counter.place().segment(), List.of(), List.of(entry), Set.of());
        return new Change(Change.Kind.EXISTING, store.journal.revision(), where);
    }
}
