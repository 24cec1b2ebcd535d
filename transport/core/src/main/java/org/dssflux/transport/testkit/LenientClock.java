package org.dssflux.transport.testkit;

import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.scheduler.Scheduler;

/**
 * A virtual clock on which time stands still, instead of failing, once a StepVerifier has disposed of it.
 */
final class LenientClock implements Scheduler {
    private final Scheduler clock;

    LenientClock(Scheduler clock) {
        this.clock = clock;
    }

    @Override
    public Disposable schedule(Runnable task) {
        return schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
        return clock.isDisposed() ? Disposables.single() : clock.schedule(task, delay, unit);
    }

    @Override
    public long now(TimeUnit unit) {
        return clock.now(unit);
    }

    @Override
    public Worker createWorker() {
        return clock.createWorker();
    }
}
