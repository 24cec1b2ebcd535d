package org.dssflux.transport.link;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.util.Logger;
import reactor.util.Loggers;

/**
 * Runs tasks one at a time and in order, on a loop that can change. State that only a strand's tasks touch needs
 * no lock. Its queue is as long as its callers let it be: each has at most one task waiting per stream or read.
 */
public final class Strand implements Executor {
    private static final Logger LOG = Loggers.getLogger(Strand.class);
    private static final int TASKS_PER_TURN = 1024;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private volatile @Nullable Loop home;
    private volatile Consumer<Throwable> onFailure = failure -> {};

    /** Creates a strand that runs on its callers' threads, until it is given a loop. */
    public Strand() {}

    /** Makes later tasks run on this loop. */
    public void moveTo(Loop loop) {
        home = loop;
    }

    /** Sets what a task's exception leads to, besides a log entry. */
    public void onFailure(Consumer<Throwable> handler) {
        onFailure = handler;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        Loop loop = home;
        if (loop == null) {
            drain();
        } else if (!running.get() && scheduled.compareAndSet(false, true)) {
            loop.execute(() -> {
                scheduled.set(false);
                drain();
            });
        }
    }

    /** Runs a task on the calling thread, which is the loop's, unless the strand is busy. */
    public void executeHere(Runnable task) {
        tasks.add(task);
        drain();
    }

    /** Tells whether tasks are waiting their turn. */
    public boolean hasTasks() {
        return !tasks.isEmpty();
    }

    private void drain() {
        int done = 0;
        while (!tasks.isEmpty() && running.compareAndSet(false, true)) {
            Loop loop = home;
            Runnable task;
            while ((loop == null || done++ < TASKS_PER_TURN) && (task = tasks.poll()) != null) {
                run(task);
            }
            running.set(false);
            if (loop != null && done > TASKS_PER_TURN) {
                loop.executeAfterIo(this::drain);
                return;
            }
        }
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            LOG.error("A task of the transport failed", failure);
            Consumer<Throwable> handler = onFailure;
            onFailure = again -> {};
            tasks.add(() -> handler.accept(failure));
        }
    }
}
