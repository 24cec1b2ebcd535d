package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.wire.Part;

/** One stream of notifications. Subscription and trigger ids are its own. */
public final class Recipient {
    /** What a stream is for. */
    public enum Kind {
        /** A session's standing stream, which stays open with nothing to wait for. */
        MAILBOX,
        /** The stream of one request, which completes with its last subscription or trigger. */
        STREAM,
        /** The same, but counted as a waiter. */
        WAITER
    }

    final RegistrySession session;
    final Kind kind;
    final Outlet<Part> outlet;
    final Index<Integer, Requestor> subscriptions = new Index<>();
    final Index<Integer, Requestor> triggers = new Index<>();
    boolean closed;

    /** Creates one that the engine does not know until a request uses it. */
    public Recipient(RegistrySession session, Kind kind, Outlet<Part> outlet) {
        this.session = session;
        this.kind = kind;
        this.outlet = outlet;
    }

    boolean isSpent() {
        return kind != Kind.MAILBOX && subscriptions.isEmpty() && triggers.isEmpty();
    }
}
