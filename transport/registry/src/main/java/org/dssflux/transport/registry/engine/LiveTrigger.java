package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Set;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Trigger;
import org.dssflux.transport.registry.model.Trigger.Action;
import org.jspecify.annotations.Nullable;

/** A registered trigger. */
final class LiveTrigger extends Interest {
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
    final Slots<Link> links = new Slots<>();

    @Nullable
    Requestor master;

    private boolean held;
    private boolean spent;

    LiveTrigger(Trigger definition, List<Selector> selectors, List<Counter> counters) {
        super(
                definition.name(),
                selectors,
                counters.stream()
                        .mapToLong(counter -> Weights.of(counter.level()))
                        .sum());
        this.actions = definition.actions();
        this.counters = counters;
    }

    @Override
    Index<Integer, Requestor> sharesOf(Recipient recipient) {
        return recipient.triggers;
    }

    /** Evaluates the condition, and tells whether it has just become true. */
    boolean fires(Store store) {
        boolean heldBefore = held;
        held = holds(store);
        if (!held || heldBefore || spent) {
            return false;
        }
        spent = actions.contains(Action.ONE_SHOT);
        return true;
    }

    private boolean holds(Store store) {
        boolean compare = actions.contains(Action.CMP_LEVELS);
        if (!compare && !actions.contains(Action.AT_LEVEL)) {
            return false;
        }
        KeyValue previous = null;
        for (Counter counter : counters) {
            Entry entry = counter.place().read(store);
            KeyValue wanted = compare ? previous : counter.level();
            if (entry == null || (wanted != null && !Values.equal(entry.keyValue(), wanted))) {
                return false;
            }
            previous = entry.keyValue();
        }
        return true;
    }
}
