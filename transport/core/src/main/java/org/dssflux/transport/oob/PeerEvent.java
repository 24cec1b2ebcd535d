package org.dssflux.transport.oob;

import java.util.Optional;
import org.dssflux.transport.PeerException;

/** A session has begun or ended. A lost connection that is restored in time is neither. */
public sealed interface PeerEvent {
    /** Returns whose session it is. */
    Peer peer();

    /**
     * A session has begun.
     *
     * @param peer the new peer
     */
    record Joined(Peer peer) implements PeerEvent {}

    /**
     * A session has ended.
     *
     * @param peer the peer that is gone
     * @param failure why, unless it was closed in good order
     */
    record Left(Peer peer, Optional<PeerException> failure) implements PeerEvent {}
}
