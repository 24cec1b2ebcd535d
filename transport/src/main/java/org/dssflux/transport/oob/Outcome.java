package org.dssflux.transport.oob;

import java.util.Optional;
import org.dssflux.codec.value.ProcessName;

/**
 * One peer's part of a broadcast.
 *
 * @param peer its name
 * @param reply what it answered, if it succeeded and had an answer
 * @param error why it failed, if it did
 * @param <R> the reply
 */
public record Outcome<R>(ProcessName peer, Optional<R> reply, Optional<Throwable> error) {
    /** Tells whether the peer succeeded in time. */
    public boolean isSuccess() {
        return error.isEmpty();
    }
}
