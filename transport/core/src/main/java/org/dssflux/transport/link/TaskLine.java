package org.dssflux.transport.link;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One lane of a {@link Strand}, first in, first out. Most tasks come from the strand's own, and those need no atomic operation. */
final class TaskLine {
    /** Only the thread that runs the strand touches these, which are all older than the shared ones. */
    private final Queue<Runnable> own = new ArrayDeque<>(4);

    private final Queue<Runnable> shared = new ConcurrentLinkedQueue<>();

    void add(Runnable task, boolean fromInside) {
        (fromInside && shared.isEmpty() ? own : shared).add(task);
    }

    /** Only for the thread that runs the strand. */
    @Nullable
    Runnable poll() {
        Runnable task = own.poll();
        return task != null ? task : shared.poll();
    }

    /** Only for the thread that runs the strand. */
    boolean isEmpty() {
        return own.isEmpty() && shared.isEmpty();
    }

    /** Any thread may ask this. */
    boolean hasShared() {
        return !shared.isEmpty();
    }
}
