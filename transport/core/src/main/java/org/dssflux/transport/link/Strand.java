package org.dssflux.transport.link;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.util.Logger;
import reactor.util.Loggers;

/**
 * Runs tasks one at a time, on a loop that can change, and gives the loop back after a short time. State that only a
 * strand's tasks touch needs no lock. Its queues are as long as its callers let them be: each has at most one task waiting
 * for each stream, read or call.
 */
public final class Strand implements Executor {
    /** Tasks keep their order within a lane, and an earlier lane goes first. */
    public enum Lane {
        /** The transport's own short tasks, such as reads and heartbeats. */
        CONTROL,
        /** Users' code that has been quick so far. */
        QUICK,
        /** Writing, which waits so that one write can carry what the lanes before it have made. */
        WRITE,
        /** Users' code that has taken long. It runs only when the loop has served everybody's sockets. */
        SLOW
    }

    private static final Logger LOG = Loggers.getLogger(Strand.class);
    private static final long RUN_NANOS = TimeUnit.MICROSECONDS.toNanos(250);
    private static final int TASKS_PER_RUN = 1024;

    private final TaskLine control = new TaskLine();
    private final TaskLine quick = new TaskLine();
    private final TaskLine writes = new TaskLine();
    private final TaskLine slow = new TaskLine();
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final AtomicBoolean inLine = new AtomicBoolean();
    private volatile @Nullable Loop home;
    private volatile Consumer<Throwable> onFailure = failure -> {};

    /** The thread that is running tasks. No other thread can see itself here. */
    private @Nullable Thread runner;

    /** Creates a strand that runs control tasks on its callers' threads, until it is given a loop. */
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
        execute(Lane.CONTROL, task);
    }

    /** Runs a task in a lane. */
    public void execute(Lane lane, Runnable task) {
        boolean fromInside = runner == Thread.currentThread();
        queueOf(lane).add(task, fromInside);
        if (fromInside) {
            return;
        }
        Loop loop = home;
        if (loop == null) {
            drain(false);
        } else if (!running.get() && scheduled.compareAndSet(false, true)) {
            loop.execute(() -> {
                scheduled.set(false);
                drain(false);
            });
        }
    }

    /** Runs a control task on the calling thread, which is the loop's, unless the strand is busy. */
    public void executeHere(Runnable task) {
        control.add(task, false);
        drain(false);
    }

    private TaskLine queueOf(Lane lane) {
        return switch (lane) {
            case CONTROL -> control;
            case QUICK -> quick;
            case WRITE -> writes;
            case SLOW -> slow;
        };
    }

    private void drain(boolean afterIo) {
        for (boolean first = true; running.compareAndSet(false, true); first = false) {
            Loop loop = home;
            runner = Thread.currentThread();
            boolean finished = loop == null ? runControl(Integer.MAX_VALUE) : runFor(loop, afterIo && first);
            boolean hasSlow = !slow.isEmpty();
            boolean hasOthers = !(control.isEmpty() && quick.isEmpty() && writes.isEmpty());
            runner = null;
            running.set(false);
            if (loop != null && (!finished || hasSlow || slow.hasShared()) && inLine.compareAndSet(false, true)) {
                loop.executeAfterIo(() -> {
                    inLine.set(false);
                    drain(true);
                });
            }
            if (!finished || !(hasOthers || control.hasShared() || quick.hasShared() || writes.hasShared())) {
                return;
            }
        }
    }

    /** Returns false if the time ran out first. */
    private boolean runFor(Loop loop, boolean afterIo) {
        long start = loop.nanos();
        // One slow task goes first, so that a flood of quick ones cannot starve it.
        if (afterIo) {
            runNext(slow);
        }
        for (int tasks = 0; tasks < TASKS_PER_RUN && runControl(TASKS_PER_RUN); tasks++) {
            if (!runNext(quick) && !runNext(writes) && !(afterIo && runNext(slow))) {
                return true;
            }
            if (loop.nanos() - start >= RUN_NANOS) {
                break;
            }
        }
        runControl(TASKS_PER_RUN);
        runNext(writes);
        return false;
    }

    /** Returns whether none is left. */
    private boolean runControl(int most) {
        for (int done = 0; done < most; done++) {
            if (!runNext(control)) {
                return true;
            }
        }
        return false;
    }

    private boolean runNext(TaskLine lane) {
        Runnable task = lane.poll();
        if (task == null) {
            return false;
        }
        try {
            task.run();
        } catch (Throwable failure) {
            LOG.error("A task of the transport failed", failure);
            Consumer<Throwable> handler = onFailure;
            onFailure = again -> {};
            control.add(() -> handler.accept(failure), true);
        }
        return true;
    }
}
