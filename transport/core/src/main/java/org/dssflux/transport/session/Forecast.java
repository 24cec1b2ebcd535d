package org.dssflux.transport.session;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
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

    private final Scheduler clock;
    private volatile long replyBytes = UNKNOWN;

    private final NavigableMap<Long, Admission> waiting = new TreeMap<>();
    private long arrivals;
    private long triedUpTo;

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

    /** A trial's reply was small, so the next may be too. */
    void onTrialPassed() {
        tryNewest(false);
    }

    private void scheduleTrial() {
        if (!trialDue && !waiting.isEmpty() && waiting.lastKey() > triedUpTo) {
            trialDue = true;
            clock.schedule(() -> tryNewest(true), TRIAL_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void tryNewest(boolean wasDue) {
        Map.Entry<Long, Admission> newest;
        synchronized (this) {
            trialDue &= !wasDue;
            triedUpTo = arrivals;
            newest = waiting.pollLastEntry();
        }
        if (newest != null) {
            newest.getValue().startOnTrial();
        }
    }
}
