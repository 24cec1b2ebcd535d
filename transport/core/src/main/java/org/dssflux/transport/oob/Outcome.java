package org.dssflux.transport.oob;

import java.util.Optional;
import org.dssflux.codec.value.ProcessName;

/**
 * One peer's part of a broadcast.
 *
 * @param name the peer's name
 * @param reply what it answered, if it succeeded and had an answer
 * @param failure why it failed, if it did
 * @param <R> the reply
 */
public record Outcome<R>(ProcessName name, Optional<R> reply, Optional<Throwable> failure) {
    /** Tells whether the peer succeeded in time. */
    public boolean isSuccess() {
        return failure.isEmpty();
    }
}
