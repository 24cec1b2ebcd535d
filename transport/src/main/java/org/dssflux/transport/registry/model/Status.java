package org.dssflux.transport.registry.model;

/** Why a registry refused a request or ended a stream. */
public enum Status {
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
