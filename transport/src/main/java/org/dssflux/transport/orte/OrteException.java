package org.dssflux.transport.orte;

import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/** A request to one of Open MPI's daemons that came to nothing. A failure to connect is the transport's own. */
public final class OrteException extends DssException {
    private static final long serialVersionUID = 1L;

    /** What became of the request. */
    public enum Kind {
        /** The daemon is connected but has not answered in time. */
        SILENT,
        /** The connection has ended, as it does with the job. */
        ENDED,
        /** The request was not sent, or the daemon turned it down. */
        REFUSED
    }

    private final Kind kind;

    OrteException(Kind kind, String message) {
        this(kind, message, null);
    }

    OrteException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    /** Returns what became of the request. */
    public Kind kind() {
        return kind;
    }

    static boolean is(Throwable failure, Kind kind) {
        return failure instanceof OrteException known && known.kind == kind;
    }
}
