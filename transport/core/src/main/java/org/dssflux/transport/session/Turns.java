package org.dssflux.transport.session;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.transport.link.Strand.Lane;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;

/**
 * The drain loop of a stream's end, where users' code runs. Signals from any thread only take note and wake it; one
 * thread at a time does the work, and for a bounded time, after which the rest goes to the back of the line.
 */
final class Turns implements Runnable {
    /** What a turn does. */
    interface Work {
        /** Does what can be done now, and stops early if {@link #isOver} says so. */
        void advance();

        /** The handler scheduler has refused a turn. {@link #advance} follows on the strand, to clean up. */
        default void onRejected(Throwable rejection) {}
    }

    private static final long TURN_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long QUICK_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    /** Ends a turn also where time is virtual. */
    private static final int MOST_VALUES = 4096;

    /** Reading the clock costs as much as decoding a small value, so it is read at every power of two up to this. */
    private static final int VALUES_PER_LOOK = 32;

    private static final long NOT_TIMED = Long.MIN_VALUE;

    private final Session session;
    private final @Nullable Scheduler scheduler;
    private final Work work;
    /** Above 0 while a thread is in a turn. A turn that only waits in line holds up nobody who could take one now. */
    private final AtomicInteger wakes = new AtomicInteger();

    private final AtomicBoolean inLine = new AtomicBoolean();
    private volatile Lane lane = Lane.QUICK;

    // Only the thread whose turn it is touches these.
    private long began;
    private int values;
    private boolean over;
    private boolean scheduled;
    private boolean spansVisits;

    /** Turns run on {@code scheduler}, or without one on the session's strand. */
    Turns(Session session, @Nullable Scheduler scheduler, Work work) {
        this.session = session;
        this.scheduler = scheduler;
        this.work = work;
    }

    /** Sees to it that a turn follows. */
    void wake() {
        if (wakes.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            schedule();
        }
    }

    /** As {@link #wake}, but saves the hand-over by taking the turn on this thread. */
    void wakeHere() {
        if (wakes.getAndIncrement() == 0) {
            if (!spansVisits) {
                begin(NOT_TIMED);
            }
            takeTurn(false);
        }
    }

    /** From now on the turns that are taken by {@link #wakeHere} count as one, so that a source on a scheduler has to give that up too. */
    void spanVisits() {
        spansVisits = true;
    }

    /** Runs {@code action}, and then here the turn that it asks for. The caller is on a thread where turns may run. */
    void takeAfter(Runnable action) {
        boolean free = wakes.getAndIncrement() == 0;
        try {
            action.run();
        } finally {
            if (free) {
                begin(session.loopNanos());
                takeTurn(true);
            }
        }
    }

    /** Counts a value, and tells whether the turn must end. */
    boolean isOver() {
        int count = ++values;
        if (!over && (count % VALUES_PER_LOOK == 0 || Integer.bitCount(count) == 1)) {
            if (began != NOT_TIMED) {
                over = count >= MOST_VALUES || session.loopNanos() - began >= TURN_NANOS;
            } else if (count > 1) {
                began = session.loopNanos();
            }
        }
        return over;
    }

    /** Counts a value that came by itself. Its source has cost this thread nothing, and may fail if it is not asked again at once. */
    void onPushed() {
        if (spansVisits) {
            isOver();
        }
    }

    /** Tells whether {@link #isOver} has said so in this turn, after which another follows by itself. */
    boolean hasEnded() {
        return over;
    }

    /** Tells whether this turn was woken the usual way, and not taken by a thread that came by. */
    boolean isScheduled() {
        return scheduled;
    }

    @Override
    public void run() {
        inLine.set(false);
        if (wakes.getAndIncrement() == 0) {
            if (!spansVisits) {
                begin(session.loopNanos());
            } else if (over) {
                // The source has given up its scheduler, and the time until it has that again is not its own.
                begin(NOT_TIMED);
            }
            takeTurn(true);
        }
    }

    private void begin(long now) {
        began = now;
        values = 0;
        over = false;
    }

    private void takeTurn(boolean isScheduled) {
        scheduled = isScheduled;
        int seen = wakes.get();
        do {
            work.advance();
            if (values > 0 && began != NOT_TIMED && !spansVisits) {
                lane = over || session.loopNanos() - began >= QUICK_NANOS ? Lane.SLOW : Lane.QUICK;
            }
            if (over) {
                wakes.set(0);
                schedule();
                return;
            }
            seen = wakes.addAndGet(-seen);
        } while (seen != 0);
    }

    private void schedule() {
        if (inLine.get() || !inLine.compareAndSet(false, true)) {
            return;
        }
        if (scheduler == null) {
            session.strand.execute(lane, this);
            return;
        }
        try {
            scheduler.schedule(this);
        } catch (Throwable rejection) {
            work.onRejected(rejection);
            session.strand.execute(this);
        }
    }
}
