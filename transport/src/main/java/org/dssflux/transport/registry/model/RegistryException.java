package org.dssflux.transport.registry.model;

import org.dssflux.codec.DssException;

/** A registry's refusal, the same in-process and over TCP. */
public final class RegistryException extends DssException {
    private static final long serialVersionUID = 1L;

    /** Why it refused. */
    private final Status status;

    /** Creates a refusal. */
    public RegistryException(Status status, String message) {
        super(message);
        this.status = status;
    }

    /** Returns why it refused. */
    public Status status() {
        return status;
    }

    /** Tells whether a failure is a refusal with this status. */
    public static boolean is(Throwable failure, Status status) {
        return failure instanceof RegistryException refusal && refusal.status == status;
    }
}
