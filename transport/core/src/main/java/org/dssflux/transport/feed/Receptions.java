package org.dssflux.transport.feed;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.transport.log.ValueBlock;
import org.dssflux.transport.session.Logs;

/** What all the contacts of one receiver share. Thread-safe. */
final class Receptions {
    /** Once they hold this much in ordinary blocks, each takes just one at a time. Large blocks have as much again. */
    private static final long SHARED_BYTES = 8 * 1024 * 1024;

    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final AtomicLong ordinaryBytes = new AtomicLong();
    private long largeBytes;

    /** At most one for each contact. */
    private final Set<Reservation> waiting = new LinkedHashSet<>();

    private long lastWarning = System.nanoTime() - QUIET_NANOS;
    private long unlogged;

    /** Room for one large block. */
    final class Reservation {
        final int bytes;
        private final Runnable onGranted;
        private boolean isGranted;

        Reservation(int bytes, Runnable onGranted) {
            this.bytes = bytes;
            this.onGranted = onGranted;
        }

        /** Joins the line. One block may always be held, however large. */
        void request() {
            synchronized (Receptions.this) {
                waiting.add(this);
            }
            grant();
        }

        /** Leaves the line, or gives back the room unless a block has come to take it over. */
        void end(boolean isUsed) {
            synchronized (Receptions.this) {
                waiting.remove(this);
                largeBytes -= isGranted && !isUsed ? bytes : 0;
                isGranted = false;
            }
            grant();
        }
    }

    private void grant() {
        List<Reservation> granted = new ArrayList<>();
        synchronized (this) {
            for (Iterator<Reservation> line = waiting.iterator(); largeBytes < SHARED_BYTES && line.hasNext(); ) {
                Reservation first = line.next();
                line.remove();
                first.isGranted = true;
                largeBytes += first.bytes;
                granted.add(first);
            }
        }
        granted.forEach(each -> each.onGranted.run());
    }

    static boolean isLarge(ValueBlock block) {
        return block.body().size() > FeedMessage.LARGE_BYTES;
    }

    /** A large block is held already, by its reservation. */
    void hold(ValueBlock block) {
        if (!isLarge(block)) {
            ordinaryBytes.addAndGet(block.weight());
        }
    }

    void release(Collection<ValueBlock> blocks) {
        for (ValueBlock block : blocks) {
            if (isLarge(block)) {
                synchronized (this) {
                    largeBytes -= block.body().size();
                }
                grant();
            } else {
                ordinaryBytes.addAndGet(-block.weight());
            }
        }
    }

    boolean haveRoom() {
        return ordinaryBytes.get() < SHARED_BYTES;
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
