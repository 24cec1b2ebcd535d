package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.RegistryException.Reason.BAD_PARAM;
import static org.dssflux.transport.registry.model.RegistryException.Reason.NOT_FOUND;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;

/** One subscribe request. It is planned in full, which may fail, and only then carried out, which cannot. */
final class Registration {
    private record Planned<D, T>(D definition, T live, boolean isNew) {}

    private final Store store;
    private final Interests interests;
    private final PendingMessages outbox;
    private final Recipient recipient;

    private final List<Planned<Subscription, LiveSubscription>> subscriptions = new ArrayList<>();
    private final List<Planned<Trigger, LiveTrigger>> triggers = new ArrayList<>();
    private final Map<String, LiveSubscription> newSubscriptions = new HashMap<>();
    private final Map<String, LiveTrigger> newTriggers = new HashMap<>();
    private final List<Command.Put> newContainers = new ArrayList<>();
    /** Holds the containers that the plan creates, since a later group of counters may match them. */
    private final Store rehearsal = new Store(new Quota("", Long.MAX_VALUE), 0, 0);

    private final Set<String> segments = new HashSet<>();
    private long weight;

    Registration(Store store, Interests interests, PendingMessages outbox, Recipient recipient) {
        this.store = store;
        this.interests = interests;
        this.outbox = outbox;
        this.recipient = recipient;
    }

    /** Registers everything or nothing, and returns the new triggers, which await their first evaluation. */
    List<LiveTrigger> run(Command.Subscribe request) {
        request.subscriptions().forEach(this::plan);
        request.triggers().forEach(this::plan);
        interests.quotaOf(recipient).check((long) subscriptions.size() + triggers.size());
        store.bytes.check(weight + Weights.ITEM * subscriptions.size() * triggers.size());

        subscriptions.forEach(this::subscribe);
        triggers.forEach(this::attach);
        newContainers.forEach(put -> new Writes(store).create(put.selector(), put.entries(), null));
        return triggers.stream().filter(Planned::isNew).map(Planned::live).toList();
    }

    private void plan(Subscription definition) {
        if (definition.after() != null) {
            store.journal.checkKeptAfter(definition.after());
        }
        String name = definition.name();
        LiveSubscription live = newSubscriptions.getOrDefault(name, interests.subscriptions.named(name));
        if (live != null) {
            subscriptions.add(new Planned<>(definition, live, false));
            return;
        }
        if (definition.selectors().isEmpty()) {
            throw new RegistryException(BAD_PARAM, "a new subscription needs a selector");
        }
        live = new LiveSubscription(definition, store.timeline);
        weigh(live);
        subscriptions.add(new Planned<>(definition, live, true));
        if (name != null) {
            newSubscriptions.put(name, live);
        }
    }

    private void plan(Trigger definition) {
        String name = definition.name();
        LiveTrigger live = newTriggers.getOrDefault(name, interests.triggers.named(name));
        if (live != null) {
            triggers.add(new Planned<>(definition, live, false));
            return;
        }
        List<Selector> selectors = new ArrayList<>();
        List<LiveTrigger.Counter> counters = new ArrayList<>();
        for (Trigger.Counters group : definition.counters()) {
            Selector where = group.selector();
            List<KeyValue> levels = Stream.concat(where.keys().stream().map(Entry::undefined), group.levels().stream())
                    .toList();
            selectors.add(where.withKeys(levels.stream().map(KeyValue::key).toArray(String[]::new)));
            counters.addAll(locate(where, levels));
        }
        if (counters.isEmpty()) {
            throw name == null
                    ? new RegistryException(BAD_PARAM, "a new trigger needs a counter")
                    : new RegistryException(NOT_FOUND, "there is no trigger " + Names.quote(name) + " to attach to");
        }
        live = new LiveTrigger(definition, selectors, counters, store.timeline);
        weigh(live);
        triggers.add(new Planned<>(definition, live, true));
        if (name != null) {
            newTriggers.put(name, live);
        }
    }

    private List<LiveTrigger.Counter> locate(Selector where, List<KeyValue> levels) {
        List<StoredContainer> containers = new ArrayList<>(store.find(where));
        containers.addAll(rehearsal.find(where));
        if (!containers.isEmpty()) {
            return levels.stream()
                    .map(level -> counter(where, holder(containers, key(level)).identity, level))
                    .toList();
        }
        if (where.tokens().isEmpty()) {
            throw new RegistryException(
                    BAD_PARAM,
                    "segment " + Names.quote(where.segment())
                            + " has no container, and counters need tokens to create one");
        }
        new Writes(rehearsal).create(where, levels, null);
        newContainers.add(new Command.Put(where, levels));
        weight += Weights.ofContainer(where.tokens()) + Weights.ofEntries(levels);
        String identity = Names.identity(Names.set(where.tokens()));
        return levels.stream().map(level -> counter(where, identity, level)).toList();
    }

    private static StoredContainer holder(List<StoredContainer> containers, String key) {
        List<StoredEntry> found = containers.stream()
                .flatMap(container -> container.entries(key).stream())
                .toList();
        if (found.size() != 1) {
            throw new RegistryException(
                    found.isEmpty() ? NOT_FOUND : BAD_PARAM,
                    "a counter must occur exactly once, but " + Names.quote(key) + " occurs " + found.size()
                            + " times");
        }
        return found.get(0).container;
    }

    private static LiveTrigger.Counter counter(Selector where, String identity, KeyValue level) {
        return new LiveTrigger.Counter(new LiveTrigger.Place(where.segment(), identity, key(level)), level);
    }

    private static String key(KeyValue level) {
        return Objects.requireNonNull(level.key());
    }

    private void weigh(Interest interest) {
        weight += interest.weight;
        for (Selector selector : interest.selectors) {
            if (segments.add(selector.segment())) {
                weight += store.weightToOpen(selector.segment());
            }
        }
    }

    private void subscribe(Planned<Subscription, LiveSubscription> planned) {
        Subscription definition = planned.definition();
        LiveSubscription live = planned.live();
        if (planned.isNew()) {
            interests.add(live);
        }
        if (interests.find(live, recipient, definition.id()) != null) {
            return;
        }
        Requestor requestor = interests.attach(live, recipient, definition.id());
        if (live.active.get() && definition.actions().contains(Subscription.Action.PRE_EXISTING)) {
            outbox.tell(requestor, live.snapshot(store));
        } else if (live.active.get() && definition.after() != null) {
            outbox.tell(requestor, store.journal.replay(definition.after(), live.sieve));
        }
    }

    private void attach(Planned<Trigger, LiveTrigger> planned) {
        Trigger definition = planned.definition();
        LiveTrigger live = planned.live();
        if (planned.isNew()) {
            interests.add(live);
        }
        Requestor requestor = interests.find(live, recipient, definition.id());
        if (requestor == null) {
            requestor = interests.attach(live, recipient, definition.id());
        }
        if (live.master.get().isEmpty() && definition.actions().contains(Trigger.Action.ROUTE_DATA_THRU_ME)) {
            live.master.set(Optional.of(requestor));
        }
        subscriptions.forEach(subscription -> interests.link(subscription.live(), live));
    }
}
