package org.dssflux.transport.session;

import io.netty.buffer.ByteBufAllocator;
import java.util.concurrent.TimeUnit;
import org.dssflux.transport.Limits;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * What all sessions of one server or client share.
 *
 * @param timers null to run timers on each connection's loop
 * @param handlers null to run handlers on each connection's loop
 */
public record Environment(
        Limits limits,
        Budget budget,
        ByteBufAllocator allocator,
        @Nullable Scheduler timers,
        @Nullable Scheduler handlers) {

    /** Returns the scheduler for timers that belong to no connection. */
    public Scheduler clock() {
        return timers != null ? timers : Schedulers.parallel();
    }

    long nanos() {
        return timers != null ? timers.now(TimeUnit.NANOSECONDS) : System.nanoTime();
    }
}
