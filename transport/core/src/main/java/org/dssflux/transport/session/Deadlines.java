package org.dssflux.transport.session;

import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.Disposables;

/**
 * The deadlines of a session's calls, on one timer. Nearly all calls end in time, and then cost the event loop nothing: the timer
 * stays as it is, and looks for the next deadline when it fires. It lives on the strand.
 */
final class Deadlines {
    private static final long NEVER = Long.MAX_VALUE;

    private final class Deadline implements Disposable, Comparable<Deadline> {
        final long dueNanos;
        final long number = ++added;
        final Runnable action;

        Deadline(long dueNanos, Runnable action) {
            this.dueNanos = dueNanos;
            this.action = action;
        }

        @Override
        public void dispose() {
            pending.remove(this);
        }

        @Override
        public int compareTo(Deadline other) {
            return dueNanos != other.dueNanos
                    ? Long.compare(dueNanos, other.dueNanos)
                    : Long.compare(number, other.number);
        }
    }

    private final Session session;
    private final long originNanos;
    private final NavigableSet<Deadline> pending = new TreeSet<>();
    private Disposable timer = Disposables.disposed();
    private long timerNanos = NEVER;
    private long added;

    Deadlines(Session session) {
        this.session = session;
        this.originNanos = session.environment.nanos();
    }

    /** Runs an action after a delay, unless the result is disposed of before, on the strand. */
    Disposable add(Duration delay, Runnable action) {
        long now = now();
        Deadline deadline =
                new Deadline(now + Math.min(TimeUnit.NANOSECONDS.convert(delay), Long.MAX_VALUE / 4), action);
        pending.add(deadline);
        wakeBy(deadline.dueNanos, now);
        return deadline;
    }

    private long now() {
        return session.environment.nanos() - originNanos;
    }

    private void wakeBy(long dueNanos, long now) {
        if (dueNanos < timerNanos) {
            timer.dispose();
            timerNanos = dueNanos;
            timer = session.schedule(Duration.ofNanos(dueNanos - now), this::onTimer);
        }
    }

    private void onTimer() {
        // A scheduler's clock may be coarser than its timers.
        long reached = Math.max(now(), timerNanos);
        while (!pending.isEmpty() && pending.first().dueNanos <= reached) {
            Deadline passed = pending.first();
            passed.dispose();
            passed.action.run();
        }
        timerNanos = NEVER;
        if (!pending.isEmpty()) {
            wakeBy(pending.first().dueNanos, reached);
        }
    }

    /** The session has ended, and fails its calls itself. A timer that was left would keep it alive. */
    void stop() {
        timer.dispose();
    }
}
