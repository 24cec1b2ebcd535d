package org.dssflux.transport.registry.engine;

import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.wire.Part;

/** Numbers the changes, holds them until they are announced, and remembers the latest. */
final class Journal {
    /** Revisions start above any that was counted from 1, and leave 2^52 changes before a double would round one. */
    private static final long LEAST_ORIGIN = 1L << 40;

    private static final long MOST_ORIGIN = 1L << 52;

    /** A revision this little ahead is a caller's mistake rather than another run's. */
    private static final long NEAR_FUTURE = 1 << 10;

    /** The history is freed in runs of about this weight. */
    private static final long RUN = 64 << 10;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final long historyLimit;
    private final long origin;
    private final Holdings holdings;
    private final Deque<EventRun> history = new ArrayDeque<>();
    private List<Event> fresh = new ArrayList<>();
    /** The history starts after this revision, which may lie inside its first run. */
    private long oldest;

    private long historyWeight;
    private long runsWeight;
    private long revision;

    Journal(long historyLimit, long origin, Holdings holdings) {
        this.historyLimit = historyLimit;
        this.origin = origin;
        this.revision = origin;
        this.oldest = origin;
        this.holdings = holdings;
    }

    /**
     * Returns where a run's revisions start. Nothing is kept between runs, and a clock can repeat itself or be outrun,
     * so chance keeps one run's revisions apart from another's.
     */
    static long randomOrigin() {
        return RANDOM.nextLong(LEAST_ORIGIN, MOST_ORIGIN);
    }

    boolean isOfAnotherRun(long other) {
        return other != 0 && (other < origin || other > revision + NEAR_FUTURE);
    }

    long revision() {
        return revision;
    }

    /** Records a change under the next revision. */
    void record(Change.Kind kind, StoredEntry stored) {
        long step = revision - fresh.size();
        fresh.add(new Event(kind, ++revision, step, stored));
    }

    /** Returns the changes since the last call, which now become history. */
    List<Event> takeFresh() {
        List<Event> taken = fresh;
        fresh = new ArrayList<>();
        for (Event event : taken) {
            remember(event);
            while (historyWeight > historyLimit) {
                forgetOldest();
            }
        }
        return taken;
    }

    private void remember(Event event) {
        if (history.isEmpty() || history.getLast().total >= RUN) {
            EventRun run = new EventRun();
            run.isHistory = true;
            holdings.hold(run);
            history.addLast(run);
            runsWeight += run.total;
        }
        // The run is held already, and will release all of its events.
        holdings.hold(event);
        history.getLast().add(event);
        historyWeight += event.weight;
        runsWeight += event.weight;
    }

    private void forgetOldest() {
        EventRun run = history.getFirst();
        int index = (int) (++oldest - run.get(0).revision);
        historyWeight -= run.get(index).weight;
        if (index == run.size() - 1) {
            history.removeFirst();
            run.isHistory = false;
            runsWeight -= run.total;
            holdings.release(run);
        }
    }

    /** Returns the history's part of the holdings. */
    long held() {
        return runsWeight;
    }

    /** Revision 0 stands for the start of this run. */
    void checkKeptAfter(long after) {
        if (isOfAnotherRun(after)) {
            throw new RegistryException(
                    Reason.TOO_OLD,
                    "revision " + after + " is from before a restart, or from another registry;"
                            + " start again from a snapshot");
        }
        if (after > revision) {
            throw new RegistryException(
                    Reason.BAD_PARAM, "revision " + after + " is yet to come; the registry is at " + revision);
        }
        if (Math.max(after, origin) < oldest) {
            throw new RegistryException(
                    Reason.TOO_OLD,
                    "the changes after revision " + after + " are no longer kept, only those after " + oldest
                            + "; start again from a snapshot");
        }
    }

    /** Returns the changes from after a revision until now that pass a sieve. */
    Parcel<Part> replay(long after, Sieve sieve) {
        List<EventRun> runs = history.stream()
                .filter(run -> run.get(run.size() - 1).revision > after)
                .toList();
        List<List<Event>> untilNow = runs.stream().map(EventRun::contents).toList();
        return sieve.report(
                runs, 0, () -> Walk.over(untilNow).flatMap(Walk::over).filter(event -> event.revision > after));
    }
}
