package org.dssflux.transport.registry.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber wants to be told. Register it with {@link Command#subscribe}.
 *
 * @param id the caller's label for it, which comes back in each block
 * @param name if one of this name exists, the caller joins it, and only {@code PRE_EXISTING} and {@code after}
 *     count of this definition
 * @param actions when to notify; with none, only when a linked trigger fires
 * @param selectors what to watch; the first that matches a change reports it. Key modes count only in snapshots.
 * @param after if not null, the changes since this revision are sent first
 */
public record Subscription(
        int id,
        @Nullable String name,
        Set<Action> actions,
        List<Selector> selectors,
        @Nullable Long after) {
    /** When a subscription notifies. */
    public enum Action {
        /** On every CHANGED, with the new value. */
        VALUE_CHG_TO,
        /** The same as VALUE_CHG_TO; only dumps tell them apart. */
        VALUE_CHG_FRM,
        /** On every ADDED. */
        ADD_ENTRY,
        /** On every DELETED. */
        DEL_ENTRY,
        /** With a snapshot at registration, if it is active then. */
        PRE_EXISTING,
        /** It is inactive until a linked trigger fires. */
        STARTS_AFTER_TRIG,
        /** It ends, for all who joined it, once a linked trigger has fired. */
        DELETE_AFTER_TRIG
    }

    private static final Set<Action> ALL =
            Set.of(Action.VALUE_CHG_TO, Action.VALUE_CHG_FRM, Action.ADD_ENTRY, Action.DEL_ENTRY);

    /** Copies the collections, and refuses to both replay changes and send a snapshot. */
    public Subscription {
        Checks.text(name);
        actions = Set.copyOf(actions);
        selectors = List.copyOf(selectors);
        if (after != null) {
            Checks.atLeast("a revision", after, 0);
            if (actions.contains(Action.PRE_EXISTING)) {
                throw new IllegalArgumentException(
                        "a subscription starts after a revision or with a snapshot, not both");
            }
        }
    }

    /** Returns an unnamed subscription with id 0 to every addition, change and deletion. */
    public static Subscription of(Selector... selectors) {
        return new Subscription(0, null, ALL, List.of(selectors), null);
    }

    /** Returns a copy with this id. */
    public Subscription withId(int id) {
        return new Subscription(id, name, actions, selectors, after);
    }

    /** Returns a copy with this name. */
    public Subscription withName(String name) {
        return new Subscription(id, name, actions, selectors, after);
    }

    /** Returns a copy with just these actions. */
    public Subscription withActions(Action... actions) {
        return new Subscription(id, name, Set.copyOf(List.of(actions)), selectors, after);
    }

    /** Returns a copy that starts with the change after this revision. */
    public Subscription withAfter(long revision) {
        return new Subscription(id, name, actions, selectors, revision);
    }
}
