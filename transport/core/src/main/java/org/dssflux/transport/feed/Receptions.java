package org.dssflux.transport.feed;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.transport.session.Logs;

/** What all the contacts of one receiver share. Thread-safe. */
final class Receptions {
    /** Once they hold this much together, each takes just one block at a time. */
    private static final long SHARED_BYTES = 8 * 1024 * 1024;

    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final AtomicLong heldBytes = new AtomicLong();
    private long lastWarning = System.nanoTime() - QUIET_NANOS;
    private long unlogged;

    void hold(long bytes) {
        heldBytes.addAndGet(bytes);
    }

    boolean haveRoom() {
        return heldBytes.get() < SHARED_BYTES;
    }

    /** A store that is down fails for every feed on every try, so most of those are only counted. */
    synchronized void warn(String message, Throwable error) {
        if (System.nanoTime() - lastWarning < QUIET_NANOS) {
            unlogged++;
            return;
        }
        Logs.warn(unlogged == 0 ? message : message + " (and " + unlogged + " failures since the last warning)", error);
        lastWarning = System.nanoTime();
        unlogged = 0;
    }
}
