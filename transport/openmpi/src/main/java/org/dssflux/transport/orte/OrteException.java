package org.dssflux.transport.orte;

import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/** A request to one of Open MPI's daemons that came to nothing. A failure to connect is a {@code PeerException}. */
public final class OrteException extends DssException {
    private static final long serialVersionUID = 1L;

    /** Why. */
    public enum Reason {
        /** The daemon is connected but has not answered in time. */
        SILENT,
        /** The connection has ended, as it does with the job. */
        ENDED,
        /** The request was not sent, or the daemon turned it down. */
        REFUSED
    }

    private final Reason reason;

    OrteException(Reason reason, String message) {
        this(reason, message, null);
    }

    OrteException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** Returns why. */
    public Reason reason() {
        return reason;
    }

    static boolean is(Throwable failure, Reason reason) {
        return failure instanceof OrteException known && known.reason == reason;
    }
}
