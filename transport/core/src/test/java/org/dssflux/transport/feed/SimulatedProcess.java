package org.dssflux.transport.feed;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;
import reactor.test.scheduler.VirtualTimeScheduler;

/** One life of a process: its threads, in virtual time, and its view of the disk. Once it is killed, none of its tasks runs. */
final class SimulatedProcess implements Scheduler {
    final SimulatedDisk.View disk;
    private final VirtualTimeScheduler clock;
    private boolean isDead;

    SimulatedProcess(VirtualTimeScheduler clock, SimulatedDisk host, Random random) {
        this.clock = clock;
        this.disk = host.mount(task -> schedule(task, random.nextInt(5000), TimeUnit.MICROSECONDS));
    }

    void kill() {
        isDead = true;
        disk.kill();
    }

    boolean isAlive() {
        return !isDead;
    }

    private Runnable whileAlive(Runnable task) {
        return () -> {
            if (!isDead) {
                task.run();
            }
        };
    }

    @Override
    public Disposable schedule(Runnable task) {
        return clock.schedule(whileAlive(task));
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
        return clock.schedule(whileAlive(task), delay, unit);
    }

    @Override
    public long now(TimeUnit unit) {
        return clock.now(unit);
    }

    @Override
    public Worker createWorker() {
        Worker worker = clock.createWorker();
        return new Worker() {
            @Override
            public Disposable schedule(Runnable task) {
                return worker.schedule(whileAlive(task));
            }

            @Override
            public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
                return worker.schedule(whileAlive(task), delay, unit);
            }

            @Override
            public void dispose() {
                worker.dispose();
            }
        };
    }
}
