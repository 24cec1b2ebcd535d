package org.dssflux.transport.registry.model;

import java.util.List;

/**
 * One thing that a subscriber is told.
 *
 * @param kind what happened
 * @param revision the revision of this change, which no other has; for EXISTING, that of the snapshot
 * @param container where it happened, with the one entry concerned. Only a snapshot inside a
 *     {@link Notification} holds several.
 */
public record Change(Kind kind, long revision, Container container) {
    /** What happened to an entry. */
    public enum Kind {
        /** Nothing: it is part of a snapshot. */
        EXISTING,
        /** Its key is new to the container. */
        ADDED,
        /** Its key was there, and was overwritten, repeated, incremented or decremented. */
        CHANGED,
        /** It is gone, and this was its last value. */
        DELETED
    }

    /** Returns the first entry. */
    public Entry entry() {
        return container.entries().get(0);
    }

    /** Returns the container's tokens. */
    public List<String> tokens() {
        return container.tokens();
    }
}
