package org.dssflux.transport;

import java.time.Instant;
import java.util.Optional;

/**
 * Whether a peer can be reached at the moment.
 *
 * @param status how its connection is
 * @param since when that began
 * @param cause why the connection was lost, or the session ended other than in good order
 */
public record PeerState(Status status, Instant since, Optional<PeerException> cause) {
    /** How a session's connection is. */
    public enum Status {
        /** Bytes pass. A host that falls silent still counts as connected for the silence timeout. */
        CONNECTED,
        /** The connection is lost. Calls wait for a new one, for at most the resume timeout. */
        RECONNECTING,
        /** The session is over. */
        ENDED
    }
}
