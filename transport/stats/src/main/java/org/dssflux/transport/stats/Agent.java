package org.dssflux.transport.stats;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.Contact;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedStatus;
import org.dssflux.transport.feed.Spool;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.HostReport;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.resources.LoopResources;
import reactor.util.Loggers;

/**
 * Sends a host's reports to a {@link Collector}, as a feed. It goes on sampling while no collector answers, and drops the oldest
 * reports once its memory or its spool is full. Its threads do not depend on the host's cores. Thread-safe.
 *
 * <pre>{@code
 * Agent agent = Agent.of(watch::report).to(Contact.parse("collector:7300")).start();
 * }</pre>
 */
@CheckReturnValue
public final class Agent implements GracefulCloseable {
    private static final LoopResources LOOP = LoopResources.create("dssflux-agent-io", 1, true);
    private static final Scheduler TIMER = Schedulers.newSingle("dssflux-agent", true);
    private static final long MEMORY_BYTES = 4L << 20;
    private static final long SPOOL_BYTES = 1L << 30;
    private static final int NAME_BYTES = 170;
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration LOOK = Duration.ofMillis(100);

    private final SamplingClock clock;
    private final Feed feed;
    private final Sinks.Empty<Void> sampled = Sinks.empty();
    private final Sinks.Empty<Void> failed = Sinks.empty();
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private final AtomicLong unspooled = new AtomicLong();
    private final AtomicBoolean hasMetACollector = new AtomicBoolean();
    private volatile boolean isClosing;

    private Agent(Plan plan) {
        this.clock = new SamplingClock(plan.sample, plan.interval);
        String name = Text.truncate(Text.printable(clock.host()), NAME_BYTES);
        Feed.Builder<HostReport> builder = Feed.of(HostReport.TOPIC, name.isEmpty() ? "host" : name)
                .to(plan.collectors.toArray(Contact[]::new))
                .client(plan.client.runOn(LOOP).timerScheduler(TIMER).doOnPeer(this::meet))
                .scheduler(TIMER)
                .maxBytes(Objects.requireNonNullElse(plan.maxBytes, plan.spool == null ? MEMORY_BYTES : SPOOL_BYTES))
                .whenFull(Overflow.Policy.DROP_OLDEST)
                .skipMissing();
        Flux<HostReport> reports = clock.reports(plan.count);
        Mono<Void> delivery;
        if (plan.spool == null) {
            this.feed = builder.start(reports.doFinally(signal -> sampled.tryEmitEmpty()));
            delivery = feed.onClose();
        } else {
            Spool<HostReport> spool = builder.openSpool(plan.spool);
            this.feed = spool;
            delivery =
                    Mono.firstWithSignal(spool.onClose(), fill(spool, reports).then(spool.onClose()));
        }
        Mono.firstWithSignal(
                        failed.asMono(), delivery, firstContact(plan.patience).then(Mono.never()))
                .onErrorResume(failure ->
                        feed.shutdown(Duration.ZERO).onErrorComplete().then(Mono.error(failure)))
                .doOnTerminate(() -> isClosing = true)
                .subscribe(null, closed::tryEmitError, closed::tryEmitEmpty);
    }

    /**
     * Returns a builder for an agent whose reports come from a function, such as {@code RankWatch.report}. It is given the interval,
     * and may block. If it throws, the agent delivers what it has and ends with that.
     */
    public static Builder of(Function<Duration, HostReport> sample) {
        return new Builder(new Plan(Objects.requireNonNull(sample, "sample")));
    }

    private Mono<Void> fill(Spool<HostReport> spool, Flux<HostReport> reports) {
        AtomicBoolean isFailing = new AtomicBoolean();
        return reports.concatMap(
                        report -> spool.add(report)
                                .doOnSuccess(added -> isFailing.set(false))
                                .onErrorResume(failure -> skip(failure, !isFailing.getAndSet(true))),
                        0)
                .doFinally(signal -> sampled.tryEmitEmpty())
                // A shutdown that comes first fails the wait, and has its own outcome.
                .then(spool.drained().then(spool.shutdown()).onErrorComplete());
    }

    /** A full disk is when a host's figures are wanted most, so it must not end the agent. */
    private Mono<Void> skip(Throwable failure, boolean isNews) {
        unspooled.incrementAndGet();
        if (isNews && !isClosing) {
            Loggers.getLogger(Agent.class).warn("Reports are dropped until the spool takes them again", failure);
        }
        return Mono.empty();
    }

    private void meet(Peer peer) {
        if (!peer.isPlain()) {
            hasMetACollector.set(true);
        } else if (!hasMetACollector.get()) {
            failed.tryEmitError(
                    new DssException(peer.name() + " is not a collector, but Open MPI or another plain peer"));
        }
    }

    /** Completes at the first contact, or fails with what stands in its way. */
    private Mono<Void> firstContact(@Nullable Duration patience) {
        long start = System.nanoTime();
        return Flux.interval(LOOK, TIMER)
                .takeWhile(tick -> !hasMetACollector.get())
                .mapNotNull(tick -> feed.status().problem().orElse(null))
                .filter(problem -> !isClosing
                        && (isNoCollector(problem)
                                || (patience != null
                                        && Duration.ofNanos(System.nanoTime() - start)
                                                        .compareTo(patience)
                                                >= 0)))
                .flatMap(Mono::error)
                .then();
    }

    /** Each attempt with a wrong version prints a warning in a job's output, so that above all must not go on. */
    private static boolean isNoCollector(Throwable problem) {
        return problem instanceof PeerException known
                && (known.reason() == PeerException.Reason.WRONG_VERSION
                        || known.reason() == PeerException.Reason.PROTOCOL);
    }

    /** Returns the name of the host that it reports on. */
    public String host() {
        return clock.host();
    }

    /** Returns its feed's status. Reports that a failing spool could not take count as dropped. */
    public FeedStatus status() {
        FeedStatus now = feed.status();
        return new FeedStatus(
                now.state(),
                now.confirmed(),
                now.backlog(),
                now.oldestAge(),
                now.dropped() + unspooled.get(),
                now.problem());
    }

    /** Returns {@link #shutdown(Duration)} with a grace of 10 seconds. */
    @Override
    public Mono<Void> shutdown() {
        return shutdown(GRACE);
    }

    /** Takes a last report, and delivers for at most {@code grace}. It fails if that leaves reports which only memory holds. */
    public Mono<Void> shutdown(Duration grace) {
        return Mono.defer(() -> {
            long start = System.nanoTime();
            isClosing = true;
            clock.stop();
            sampled.asMono()
                    .take(grace, TIMER)
                    .then(Mono.defer(() -> feed.shutdown(grace.minusNanos(System.nanoTime() - start))))
                    .onErrorComplete()
                    .subscribe();
            return onClose();
        });
    }

    @Override
    public void dispose() {
        isClosing = true;
        feed.dispose();
    }

    @Override
    public boolean isDisposed() {
        return isClosing;
    }

    /** Completes once its count is confirmed or it has been closed, and fails if it is refused or reports are lost at its end. */
    @Override
    public Mono<Void> onClose() {
        return closed.asMono();
    }

    /** An agent's collectors and settings. Immutable. */
    public static final class Builder {
        private final Plan plan;

        private Builder(Plan plan) {
            this.plan = plan;
        }

        private Builder with(Consumer<Plan> change) {
            Plan copy = plan.copy();
            change.accept(copy);
            return new Builder(copy);
        }

        /** Sets the collectors. It sends to one at a time, and moves to the next when that fails or shuts down. */
        public Builder to(Contact... collectors) {
            List<Contact> contacts = List.of(collectors);
            return with(next -> next.collectors = contacts);
        }

        /** Sets the key, TLS context, name or limits to connect with. The event loop and the timer are the agent's own. */
        public Builder client(OobClient.Builder client) {
            return with(next -> next.client = Objects.requireNonNull(client));
        }

        /** Sets the time from one report to the next: 2 seconds. It may be from a millisecond to a day. */
        public Builder interval(Duration interval) {
            if (interval.compareTo(Duration.ofMillis(1)) < 0 || interval.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException("an interval is from a millisecond to a day, but got " + interval);
            }
            return with(next -> next.interval = interval);
        }

        /** Makes it end once it has taken this many reports, and they are confirmed. */
        public Builder count(long reports) {
            if (reports < 1) {
                throw new IllegalArgumentException("an agent takes at least one report, but got " + reports);
            }
            return with(next -> next.count = reports);
        }

        /** Keeps unconfirmed reports in a directory, where they outlive the agent. */
        public Builder spool(Path directory) {
            return with(next -> next.spool = Objects.requireNonNull(directory));
        }

        /** Sets how many bytes of unconfirmed reports it keeps: 4 MiB in memory, or 1 GiB in a spool. At least 64 KiB. */
        public Builder maxBytes(long bytes) {
            return with(next -> next.maxBytes = bytes);
        }

        /** Makes it fail if no collector has answered in this time. Later contacts have no limit, nor has this by default. */
        public Builder firstContactWithin(Duration patience) {
            return with(next -> next.patience = Objects.requireNonNull(patience));
        }

        /**
         * Starts the agent. It blocks while it takes the first report and opens the spool.
         *
         * @throws DssException if the spool is in use or damaged
         */
        public Agent start() {
            return new Agent(plan);
        }
    }

    /** It is changed only as a fresh copy. */
    private static final class Plan {
        final Function<Duration, HostReport> sample;
        List<Contact> collectors = List.of();
        OobClient.Builder client = OobClient.create();
        Duration interval = Duration.ofSeconds(2);
        long count = Long.MAX_VALUE;

        @Nullable
        Path spool;

        @Nullable
        Long maxBytes;

        @Nullable
        Duration patience;

        Plan(Function<Duration, HostReport> sample) {
            this.sample = sample;
        }

        Plan copy() {
            Plan copy = new Plan(sample);
            copy.collectors = collectors;
            copy.client = client;
            copy.interval = interval;
            copy.count = count;
            copy.spool = spool;
            copy.maxBytes = maxBytes;
            copy.patience = patience;
            return copy;
        }
    }
}
