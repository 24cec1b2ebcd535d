package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** A limit and its use. An operation checks all that it needs first, so that a refusal changes nothing. */
final class Quota {
    private final String unit;
    private final long limit;
    private long used;

    Quota(String unit, long limit) {
        this.unit = unit;
        this.limit = limit;
    }

    void check(long more) {
        if (more > 0 && more > limit - used) {
            throw new RegistryException(
                    Reason.QUOTA,
                    "the registry allows " + limit + " " + unit + "; it has " + used + ", and this needs " + more
                            + " more");
        }
    }

    void add(long amount) {
        used += amount;
    }

    long used() {
        return used;
    }

    long limit() {
        return limit;
    }
}
