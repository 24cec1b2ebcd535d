package org.dssflux.transport;

import java.util.Objects;

/**
 * What to do with a source that cannot be slowed, such as a clock or a sensor.
 *
 * @param bound how many values may wait, besides those in the stream's window
 * @param policy what happens to one more
 */
public record Overflow(int bound, Policy policy) {
    /** What happens when the bound is reached. */
    public enum Policy {
        /** The waiting values are sent, and then the stream fails. */
        FAIL,
        /** The value that has waited longest is dropped. */
        DROP_OLDEST,
        /** The new value is dropped. */
        DROP_NEWEST
    }

    /** Refuses a bound below 1. */
    public Overflow {
        Objects.requireNonNull(policy, "policy");
        if (bound < 1) {
            throw new IllegalArgumentException("the bound must be 1 or more, but is " + bound);
        }
    }
}
