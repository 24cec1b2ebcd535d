package org.dssflux.transport.registry.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request for a dump of the registry, in the words of Open MPI's own.
 *
 * @param subject what to dump
 * @param name the one segment, trigger or subscription wanted, if any
 * @param number for a list, how many of the last to show, or 0 for all; for one item without a name, its slot
 * @param escaped whether names and values are made safe for a terminal
 */
public record Dump(Subject subject, @Nullable String name, int number, boolean escaped) {
    /** What a dump shows. */
    public enum Subject {
        /** Triggers, subscriptions, callbacks and segments, then barriers if any is open. */
        ALL,
        /** Every segment, or the named one; an unknown name is BAD_PARAM. */
        SEGMENTS,
        /** The stored bytes of all segments, or of the named one; an unknown name is BAD_PARAM. */
        SIZE,
        /** The triggers. */
        TRIGGERS,
        /** One trigger, by name or slot, or NOT_FOUND. */
        TRIGGER,
        /** The subscriptions, which include watches and waits for a key. */
        SUBSCRIPTIONS,
        /** One subscription, by name or slot, or NOT_FOUND. */
        SUBSCRIPTION,
        /** The messages of unfinished requests, of which a dump never finds any. */
        CALLBACKS,
        /** The open barriers, and who has arrived. */
        BARRIERS
    }

    /** Refuses a negative number. */
    public Dump {
        Objects.requireNonNull(subject, "subject");
        Checks.text(name);
        Checks.atLeast("a slot or count", number, 0);
    }

    /** Asks for all of a subject, with names and values as they are. */
    public static Dump of(Subject subject) {
        return new Dump(subject, null, 0, false);
    }

    /** Returns a copy that asks for the item of this name. */
    public Dump withName(String name) {
        return new Dump(subject, name, number, escaped);
    }

    /** Returns a copy that asks for the last so many of a list, or for the item in this slot. */
    public Dump withNumber(int number) {
        return new Dump(subject, name, number, escaped);
    }

    /** Returns a copy in which control characters in names and values become visible escapes. */
    public Dump withEscapes() {
        return new Dump(subject, name, number, true);
    }
}
