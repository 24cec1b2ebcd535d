package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Trigger;
import org.dssflux.transport.registry.model.Trigger.Action;
import org.jspecify.annotations.Nullable;

/** A registered trigger. */
final class LiveTrigger extends Interest {
    private static final long READING = 24;

    /** Where a counter is, by name, so that it survives being overwritten, or deleted and put again. */
    record Place(String segment, String identity, String key) {
        @Nullable
        Entry read(Store store) {
            Segment found = store.segment(segment);
            if (found == null) {
                return null;
            }
            return found.withIdentity(identity).stream()
                    .flatMap(container -> container.entries(key).stream())
                    .map(stored -> stored.entry)
                    .findFirst()
                    .orElse(null);
        }
    }

    record Counter(Place place, KeyValue level) {}

    static final class Link extends Slots.Item {
        final LiveSubscription subscription;

        Link(LiveSubscription subscription) {
            this.subscription = subscription;
        }
    }

    final Set<Action> actions;
    final List<Counter> counters;
    final Slots<Link> links;
    final Versioned<Optional<Requestor>> master;
    /** Each counter's entry at the last evaluation, which follows every change to one. */
    final Versioned<List<Optional<Entry>>> readings;

    private boolean held;
    private boolean spent;

    LiveTrigger(Trigger definition, List<Selector> selectors, List<Counter> counters, Timeline timeline) {
        super(
                definition.name(),
                selectors,
                counters.stream()
                        .mapToLong(counter -> Weights.of(counter.level()))
                        .sum(),
                timeline);
        this.actions = definition.actions();
        this.counters = counters;
        this.links = new Slots<>(timeline);
        this.master = new Versioned<>(timeline, Optional.empty());
        this.readings = new Versioned<>(timeline, List.of());
    }

    @Override
    Index<Integer, Requestor> sharesOf(Recipient recipient) {
        return recipient.triggers;
    }

    /** Evaluates the condition, and tells whether it has just become true. */
    boolean fires(Store store) {
        boolean heldBefore = held;
        readings.set(
                counters.stream()
                        .map(counter -> Optional.ofNullable(counter.place().read(store)))
                        .toList(),
                READING * counters.size());
        held = holds();
        if (!held || heldBefore || spent) {
            return false;
        }
        spent = actions.contains(Action.ONE_SHOT);
        return true;
    }

    private boolean holds() {
        boolean compare = actions.contains(Action.CMP_LEVELS);
        if (!compare && !actions.contains(Action.AT_LEVEL)) {
            return false;
        }
        KeyValue previous = null;
        for (int i = 0; i < counters.size(); i++) {
            Entry entry = readings.get().get(i).orElse(null);
            KeyValue wanted = compare ? previous : counters.get(i).level();
            if (entry == null || (wanted != null && !Values.equal(entry.keyValue(), wanted))) {
                return false;
            }
            previous = entry.keyValue();
        }
        return true;
    }
}
