package org.dssflux.transport.session;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;

/**
 * How large one handler's first reply has lately been, over all peers. A handler starts only when there is room for that
 * much, since a reply that has been made must be kept.
 *
 * <p>The forecast may be wrong for a request that waits because of it. So now and then the newest of them runs regardless:
 * the older ones came with the crowd that filled the memory.
 */
final class Forecast {
    static final long UNKNOWN = -1;

    private static final long TRIAL_PAUSE_MILLIS = 250;

    /** Each trial may leave a large reply that waits for room. */
    private static final int MOST_OPEN_TRIALS = 16;

    private final Scheduler clock;
    private volatile long replyBytes = UNKNOWN;

    private final NavigableMap<Long, Admission> waiting = new TreeMap<>();
    private long arrivals;
    private long triedUpTo;
    private int openTrials;
    private boolean trialDue;

    Forecast(Scheduler clock) {
        this.clock = clock;
    }

    long replyBytes() {
        return replyBytes;
    }

    void onReply(long bytes) {
        replyBytes = bytes;
    }

    /** Notes a request that waits, and returns the ticket with which it leaves. */
    synchronized long enter(Admission request) {
        waiting.put(++arrivals, request);
        scheduleTrial();
        return arrivals;
    }

    synchronized void leave(long ticket) {
        waiting.remove(ticket);
    }

    /** A trial's reply has found room, or its call is over. After a small one the next is tried at once. */
    void onTrialEnded(boolean wasSmall) {
        Admission next;
        synchronized (this) {
            openTrials--;
            next = wasSmall ? takeNewest() : null;
            scheduleTrial();
        }
        if (next != null) {
            next.startOnTrial();
        }
    }

    private void scheduleTrial() {
        if (!trialDue && !waiting.isEmpty() && waiting.lastKey() > triedUpTo) {
            trialDue = true;
            clock.schedule(this::tryNewest, TRIAL_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void tryNewest() {
        Admission next;
        synchronized (this) {
            trialDue = false;
            next = takeNewest();
        }
        if (next != null) {
            next.startOnTrial();
        }
    }

    private @Nullable Admission takeNewest() {
        if (waiting.isEmpty() || openTrials == MOST_OPEN_TRIALS) {
            return null;
        }
        openTrials++;
        triedUpTo = arrivals;
        return waiting.pollLastEntry().getValue();
    }
}
