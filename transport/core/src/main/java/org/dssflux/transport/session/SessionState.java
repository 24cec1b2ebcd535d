package org.dssflux.transport.session;

import org.dssflux.transport.PeerState;

/** A session's life, as {@code docs/architecture.md} draws it. */
enum SessionState {
    CONNECTED,
    /** The connection is lost, and the resume timeout runs. */
    RECONNECTING,
    /** No new calls are taken, and those in flight may finish. */
    CLOSING,
    /** Both of the above: calls in flight may need a new connection to finish. */
    CLOSING_AND_RECONNECTING,
    ENDED;

    SessionState onLost() {
        return switch (this) {
            case CONNECTED -> RECONNECTING;
            case CLOSING -> CLOSING_AND_RECONNECTING;
            default -> this;
        };
    }

    SessionState onRestored() {
        return switch (this) {
            case RECONNECTING -> CONNECTED;
            case CLOSING_AND_RECONNECTING -> CLOSING;
            default -> this;
        };
    }

    SessionState onShutdown() {
        return switch (this) {
            case CONNECTED -> CLOSING;
            case RECONNECTING -> CLOSING_AND_RECONNECTING;
            default -> this;
        };
    }

    boolean takesCalls() {
        return this == CONNECTED || this == RECONNECTING;
    }

    PeerState.Status status() {
        return switch (this) {
            case CONNECTED, CLOSING -> PeerState.Status.CONNECTED;
            case RECONNECTING, CLOSING_AND_RECONNECTING -> PeerState.Status.RECONNECTING;
            case ENDED -> PeerState.Status.ENDED;
        };
    }
}
