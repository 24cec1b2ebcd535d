package org.dssflux.transport.stats;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.dssflux.transport.proc.HostReport;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Takes a report at each beat of an interval. A beat that is missed is not made up for. */
final class SamplingClock {
    private static final ThreadFactory THREADS = new DefaultThreadFactory("dssflux-sampler", true);

    private final Function<Duration, HostReport> sample;
    private final Duration interval;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final HostReport first;
    private long dueNanos;

    /** Blocks while it takes the first report. */
    SamplingClock(Function<Duration, HostReport> sample, Duration interval) {
        this.sample = sample;
        this.interval = interval;
        this.first = sample.apply(interval);
        this.dueNanos = System.nanoTime();
    }

    String host() {
        return first.host();
    }

    /** For one subscriber. It has a thread of its own, since it would hold a shared one for ever. */
    Flux<HostReport> reports(long count) {
        return Flux.using(
                () -> Schedulers.fromExecutorService(Executors.newSingleThreadExecutor(THREADS)),
                thread -> Flux.generate(this::next).startWith(first).take(count).subscribeOn(thread),
                Scheduler::dispose,
                false);
    }

    /** Ends the reports with one that is taken at once. */
    void stop() {
        stopped.countDown();
    }

    private void next(SynchronousSink<HostReport> sink) {
        long now = System.nanoTime();
        long wait = Math.max(0, dueNanos + interval.toNanos() - now);
        dueNanos = now + wait;
        try {
            boolean isLast = stopped.await(wait, TimeUnit.NANOSECONDS);
            sink.next(sample.apply(interval));
            if (isLast) {
                sink.complete();
            }
        } catch (InterruptedException cancelled) {
            sink.complete();
        } catch (RuntimeException | Error failure) {
            // Reactor rethrows some errors, which would leave the agent alive and silent.
            sink.error(failure);
        }
    }
}
