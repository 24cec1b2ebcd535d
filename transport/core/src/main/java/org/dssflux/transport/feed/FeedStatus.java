package org.dssflux.transport.feed;

import java.time.Duration;
import java.util.Optional;

/**
 * How a feed is doing, as its sender sees it.
 *
 * @param state whether it has a receiver
 * @param confirmed the position up to which its values are known to be stored
 * @param backlog how many values it has taken that are neither confirmed nor dropped
 * @param oldestAge how long ago it took the first of those, or zero
 * @param dropped how many values its policy has dropped since it was started
 * @param problem why it is not delivering, or what ended it
 */
public record FeedStatus(
        State state, long confirmed, long backlog, Duration oldestAge, long dropped, Optional<Throwable> problem) {
    /** Whether a feed has a receiver. */
    public enum State {
        /** It is dialling, claiming, or waiting to try again. */
        CONNECTING,
        /** A receiver has claimed it. */
        CONNECTED,
        /** It has delivered everything, was closed, or has failed for good. */
        ENDED
    }
}
