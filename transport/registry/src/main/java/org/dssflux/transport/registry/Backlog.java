package org.dssflux.transport.registry;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.transport.registry.model.RegistryLimits;

/** What all of a registry's subscribers have yet to take, so that many slow ones cannot fill the heap together. */
final class Backlog {
    private final long limitForOne;
    private final long limitForAll;
    private final AtomicLong weight = new AtomicLong();
    private final AtomicInteger behind = new AtomicInteger();

    Backlog(RegistryLimits limits) {
        this.limitForOne = limits.maxQueuedBytes();
        this.limitForAll = limits.maxStoredBytes() / 4;
    }

    /** Returns how much one queue may hold now. */
    long allowance() {
        return weight.get() <= limitForAll
                ? limitForOne
                : Math.min(limitForOne, limitForAll / Math.max(1, behind.get()));
    }

    /** Notes that one queue's weight has changed. */
    void changed(long before, long after) {
        weight.addAndGet(after - before);
        behind.addAndGet(Long.signum(after) - Long.signum(before));
    }
}
