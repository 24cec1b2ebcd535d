package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/**
 * The account of all that is kept only because readers have yet to take it: their messages, and the old versions that
 * their snapshots show. Its monitor is taken after those of the engine and of a queue, and guards the counts of holders and the timelines.
 */
public final class Holdings {
    /** Lets prompt readers of a registry with a tiny quota have their messages. */
    private static final long LEAST_ALLOWANCE = 1 << 20;

    private static final long PLACE_IN_QUEUE = 16;

    private record Burdened(Outlet<?> reader, long burden) {}

    private final Quota stored;
    private final Map<Outlet<?>, Integer> parcelsQueued = new HashMap<>();
    private final List<Held> heldByRequest = new ArrayList<>();
    private volatile long total;
    private volatile long oldVersions;
    private volatile long allowance;

    Holdings(Quota stored) {
        this.stored = stored;
    }

    /** Keeps a parcel valid for a reader that has queued it. */
    public synchronized void hold(Outlet<?> reader, Parcel<?> parcel) {
        parcelsQueued.merge(reader, 1, Integer::sum);
        total += PLACE_IN_QUEUE;
        hold(parcel);
    }

    /** Undoes {@link #hold(Outlet, Parcel)}. */
    public synchronized void release(Outlet<?> reader, Parcel<?> parcel) {
        parcelsQueued.computeIfPresent(reader, (same, count) -> count == 1 ? null : count - 1);
        total -= PLACE_IN_QUEUE;
        release(parcel);
    }

    /** Tells whether old versions take half of the room, so that a large read had better let earlier ones finish. */
    public boolean isCrowded() {
        return oldVersions > allowance / 2;
    }

    synchronized void hold(Held held) {
        if (held.holders++ == 0) {
            total += held.weight;
            held.contents().forEach(this::hold);
        }
    }

    synchronized void release(Held held) {
        if (--held.holders == 0) {
            total -= held.weight;
            held.contents().forEach(this::release);
            held.freed();
        }
    }

    /** Holds something until {@link #releaseRequest}. */
    void holdForRequest(Held held) {
        hold(held);
        heldByRequest.add(held);
    }

    void releaseRequest() {
        heldByRequest.forEach(this::release);
        heldByRequest.clear();
    }

    synchronized void addOldVersions(long weight) {
        oldVersions += weight;
        total += weight;
    }

    /**
     * Ends a request. If too much is held, it turns readers away, the heaviest first.
     *
     * @param history how much of the total is the journal's, which has a limit of its own
     */
    void settle(long history, PendingMessages outbox) {
        releaseRequest();
        // What a delete frees in the store may stay a while for its watchers.
        long limit = Math.max(LEAST_ALLOWANCE, stored.limit() / 4 + (stored.limit() - stored.used()) / 2);
        allowance = limit;
        if (total - history <= limit) {
            return;
        }
        String message = "the reader fell too far behind: the registry keeps at most " + limit
                + " bytes for all slow readers, which follows from maxStoredBytes (dss serve --max-bytes);"
                + " read faster, or raise that";
        for (Burdened each : heaviestFirst()) {
            // Going an eighth below the limit spares the next requests this search.
            if (each.burden() == 0 || total - history <= limit - limit / 8) {
                break;
            }
            outbox.touch(each.reader()).evict(new RegistryException(Reason.OVERFLOW, message));
        }
    }

    private List<Burdened> heaviestFirst() {
        List<Outlet<?>> readers;
        synchronized (this) {
            readers = List.copyOf(parcelsQueued.keySet());
        }
        return readers.stream()
                .map(reader -> new Burdened(reader, reader.burden()))
                .sorted(Comparator.comparingLong(Burdened::burden).reversed())
                .toList();
    }
}
