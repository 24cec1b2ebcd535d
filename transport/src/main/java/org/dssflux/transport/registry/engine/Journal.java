package org.dssflux.transport.registry.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** Numbers the changes, holds them until they are announced, and remembers the latest. */
final class Journal {
    private final long historyLimit;
    private final Deque<Event> history = new ArrayDeque<>();
    private List<Event> fresh = new ArrayList<>();
    private long historyWeight;
    private long revision;

    Journal(long historyLimit) {
        this.historyLimit = historyLimit;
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

    void checkKeptAfter(long after) {
        if (after > revision) {
            throw new RegistryException(
                    Reason.BAD_PARAM, "revision " + after + " is yet to come; the registry is at " + revision);
        }
        long oldest = revision - history.size();
        if (after < oldest) {
            throw new RegistryException(
                    Reason.TOO_OLD,
                    "the changes after revision " + after + " are no longer kept, only those after " + oldest
                            + "; start again from a snapshot");
        }
    }

    Deque<Event> after(long after) {
        Deque<Event> later = new ArrayDeque<>();
        var newestFirst = history.descendingIterator();
        for (long left = revision - after; left > 0; left--) {
            later.addFirst(newestFirst.next());
        }
        return later;
    }
}
