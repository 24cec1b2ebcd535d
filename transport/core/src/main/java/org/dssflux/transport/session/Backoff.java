package org.dssflux.transport.session;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.dssflux.transport.PeerException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.util.retry.Retry;

/** The pauses between one session's dials. They go on growing across connections that are lost as soon as they are made. */
public final class Backoff {
    /** How a connection did: how long it lasted, and whether anything of a call came over it. */
    public record Lost(Duration lasted, boolean carriedCalls) {}

    private static final long FIRST_MILLIS = 10;
    private static final Duration LONGEST = Duration.ofSeconds(1);

    /** A connection that breaks early but gets work done is worth more tries. */
    private static final long LONGEST_WHILE_WORKING_MILLIS = 100;

    private final Scheduler clock;
    private final SplittableRandom jitter;
    private long nextMillis;

    /** Where time is virtual, the same {@code seed} gives the same pauses. */
    public Backoff(Scheduler clock, long seed) {
        this.clock = clock;
        this.jitter = new SplittableRandom(seed ^ clock.now(TimeUnit.NANOSECONDS));
    }

    /** Completes when the next dial is due after a connection was lost: at once, unless that keeps happening. */
    public synchronized Mono<Void> afterLoss(Lost lost) {
        if (lost.lasted().compareTo(LONGEST) >= 0) {
            nextMillis = 0;
        } else if (lost.carriedCalls()) {
            nextMillis = Math.min(nextMillis, LONGEST_WHILE_WORKING_MILLIS);
        }
        if (nextMillis == 0) {
            nextMillis = FIRST_MILLIS;
            return Mono.empty();
        }
        return pause(LONGEST).then();
    }

    /** Returns the rule that dials again after a failure that may pass, at most {@code retries} times. */
    public Retry retry(long retries, Duration longest, Predicate<PeerException.Reason> mayPass) {
        return Retry.from(failures -> failures.concatMap(failed -> failed.totalRetries() < retries
                        && failed.failure() instanceof PeerException known
                        && mayPass.test(known.reason())
                ? pause(longest)
                : Mono.error(failed.failure())));
    }

    private synchronized Mono<Long> pause(Duration longest) {
        long millis = Math.min(Math.max(nextMillis, FIRST_MILLIS), longest.toMillis());
        nextMillis = 2 * millis;
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        return Mono.delay(Duration.ofNanos(jitter.nextLong(nanos / 2, nanos + 1)), clock);
    }
}
