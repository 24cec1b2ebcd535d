package org.dssflux.transport;

import java.io.Serializable;

/**
 * How far a stream has come, in values. A plain peer reports nothing, so with one, delivered and confirmed stay 0.
 *
 * @param sent taken from the source
 * @param delivered known to have been passed to the handler's {@code onNext}
 * @param confirmed known to have been {@linkplain Inbound#confirm confirmed} by the handler
 * @param dropped dropped by the {@link Overflow} policy, and so never sent
 */
public record Progress(long sent, long delivered, long confirmed, long dropped) implements Serializable {
    /** Nothing yet. */
    public static final Progress NONE = new Progress(0, 0, 0, 0);

    @Override
    public String toString() {
        return sent + " sent, " + delivered + " delivered, " + confirmed + " confirmed, " + dropped + " dropped";
    }
}
