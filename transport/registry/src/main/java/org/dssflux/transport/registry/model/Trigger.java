package org.dssflux.transport.registry.model;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.dssflux.codec.value.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * A condition on counters, which are ordinary entries. Each time it becomes true, the subscriptions
 * linked to it send a snapshot. Register it with {@link Command#subscribe}.
 *
 * @param id the caller's label for it
 * @param name if one of this name exists, the caller attaches to it, and only {@code ROUTE_DATA_THRU_ME}
 *     counts of this definition
 * @param actions the condition, and what firing does
 * @param counters what it looks at
 */
public record Trigger(int id, @Nullable String name, Set<Action> actions, List<Counters> counters) {
    /** A trigger's condition and effects. With no condition it never fires. */
    public enum Action {
        /** It fires once and is removed. */
        ONE_SHOT,
        /** The condition: each counter equals its level. */
        AT_LEVEL,
        /** The condition: all counters are equal. It beats AT_LEVEL. */
        CMP_LEVELS,
        /** The master's message starts with a block of the counters. */
        INCLUDE_TRIG_CNTRS,
        /**
         * The caller becomes the master, if there is none: it gets one message for each firing, which holds
         * the snapshots of the linked named subscriptions in place of their subscribers.
         */
        ROUTE_DATA_THRU_ME
    }

    /**
     * A group of counters. Each key must occur exactly once in the matching containers. If none matches,
     * one is created with the counters at their levels, so put the counters first.
     *
     * @param selector the containers, and the keys of counters that have no level
     * @param levels the keys of the other counters, with their levels
     */
    public record Counters(Selector selector, List<KeyValue> levels) {
        /** Copies the list. */
        public Counters {
            levels = Checks.entries(levels);
        }
    }

    /** Copies the collections. */
    public Trigger {
        Checks.text(name);
        actions = Set.copyOf(actions);
        counters = List.copyOf(counters);
    }

    /** Returns a trigger that fires when each of these keys has its value. */
    public static Trigger atLevel(Selector selector, KeyValue... levels) {
        Counters group = new Counters(selector.withKeys(), List.of(levels));
        return new Trigger(0, null, Set.of(Action.AT_LEVEL), List.of(group));
    }

    /** Returns a trigger that fires when the selector's keys all have the same value. */
    public static Trigger whenEqual(Selector selector) {
        return new Trigger(0, null, Set.of(Action.CMP_LEVELS), List.of(new Counters(selector, List.of())));
    }

    /** Returns a reference to a trigger that someone has defined under this name. */
    public static Trigger existing(String name) {
        return new Trigger(0, name, Set.of(), List.of());
    }

    /** Returns a copy with this id. */
    public Trigger withId(int id) {
        return new Trigger(id, name, actions, counters);
    }

    /** Returns a copy with this name. */
    public Trigger withName(String name) {
        return new Trigger(id, name, actions, counters);
    }

    /** Returns a copy that has these actions too. */
    public Trigger with(Action... more) {
        Set<Action> all = EnumSet.noneOf(Action.class);
        all.addAll(actions);
        all.addAll(List.of(more));
        return new Trigger(id, name, all, counters);
    }
}
