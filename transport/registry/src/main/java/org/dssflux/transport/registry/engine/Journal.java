package org.dssflux.transport.registry.engine;

import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** Numbers the changes, holds them until they are announced, and remembers the latest. */
final class Journal {
    /** Revisions start above any that was counted from 1, and leave 2^52 changes before a double would round one. */
    private static final long LEAST_ORIGIN = 1L << 40;

    private static final long MOST_ORIGIN = 1L << 52;

    /** A revision this little ahead is a caller's mistake rather than another run's. */
    private static final long NEAR_FUTURE = 1 << 10;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final long historyLimit;
    private final long origin;
    private final Deque<Event> history = new ArrayDeque<>();
    private List<Event> fresh = new ArrayList<>();
    private long historyWeight;
    private long revision;

    Journal(long historyLimit, long origin) {
        this.historyLimit = historyLimit;
        this.origin = origin;
        this.revision = origin;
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
        StoredContainer where = stored.container;
        long weight = Weights.ITEM + stored.size + Weights.ofNames(where.tokens);
        fresh.add(new Event(
                kind,
                ++revision,
                where.segment.name,
                where.tokens,
                where.tokenSet,
                where.identity,
                stored.entry,
                weight));
    }

    /** Returns the changes since the last call, which now become history. */
    List<Event> takeFresh() {
        List<Event> taken = fresh;
        fresh = new ArrayList<>();
        for (Event event : taken) {
            history.addLast(event);
            historyWeight += event.weight();
            while (historyWeight > historyLimit) {
                historyWeight -= history.removeFirst().weight();
            }
        }
        return taken;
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
        long oldest = revision - history.size();
        if (Math.max(after, origin) < oldest) {
            throw new RegistryException(
                    Reason.TOO_OLD,
                    "the changes after revision " + after + " are no longer kept, only those after " + oldest
                            + "; start again from a snapshot");
        }
    }

    Deque<Event> after(long after) {
        Deque<Event> later = new ArrayDeque<>();
        var newestFirst = history.descendingIterator();
        for (long left = revision - Math.max(after, origin); left > 0; left--) {
            later.addFirst(newestFirst.next());
        }
        return later;
    }
}
