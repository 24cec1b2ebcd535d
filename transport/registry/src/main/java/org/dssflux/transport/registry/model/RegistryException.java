package org.dssflux.transport.registry.model;

import org.dssflux.codec.DssException;

/** A registry's refusal, the same in-process and over TCP. */
public final class RegistryException extends DssException {
    private static final long serialVersionUID = 1L;

    // A reason travels as its position, so add one only at the end.
    /** Why a registry refused a request or ended a stream. */
    public enum Reason {
        /** The request makes no sense, or names an unknown segment. */
        BAD_PARAM,
        /** What the request names is not there. */
        NOT_FOUND,
        /** A value has the wrong type for this. */
        UNSUPPORTED,
        /** An entry does not have the required revision. */
        CONFLICT,
        /** The request would pass one of the {@link RegistryLimits}. */
        QUOTA,
        /** The subscriber fell too far behind, and is unsubscribed. */
        OVERFLOW,
        /** The changes after that revision are no longer kept. */
        TOO_OLD,
        /** A member of the barrier reached its deadline. */
        TIMEOUT,
        /** A member of the barrier cancelled, or its session ended. */
        BROKEN,
        /** The caller's own session is closed. */
        CLOSED
    }

    /** Why it refused. */
    private final Reason reason;

    /** Creates a refusal. */
    public RegistryException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Returns why it refused. */
    public Reason reason() {
        return reason;
    }

    /** Tells whether a failure is a refusal for this reason. */
    public static boolean is(Throwable failure, Reason reason) {
        return failure instanceof RegistryException refusal && refusal.reason == reason;
    }
}
