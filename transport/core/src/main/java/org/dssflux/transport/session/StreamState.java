package org.dssflux.transport.session;

/** A stream's life at one of its ends, as {@code docs/architecture.md} draws it. The accepting end begins at {@link #OPEN}. */
enum StreamState {
    /** It waits for a place. */
    QUEUED,
    /** It has a place, and its OPEN is yet to be written, or was lost. */
    UNANNOUNCED,
    /** Its OPEN is written, and nothing has come back. */
    ANNOUNCED,
    /** Both ends know it. */
    OPEN,
    /** No more values will be taken, and only the result is still to pass. */
    STOPPED,
    /** The session is gone, and the handler may still take the values that had arrived. */
    DRAINING,
    CLOSED;

    /** Tells whether the other end may know of the stream, and so a handler may have run. */
    boolean mayBeKnown() {
        return this != QUEUED && this != UNANNOUNCED;
    }

    /** Tells whether it has a place in its session, and may write. */
    boolean hasPlace() {
        return this != QUEUED && this != DRAINING && this != CLOSED;
    }
}
