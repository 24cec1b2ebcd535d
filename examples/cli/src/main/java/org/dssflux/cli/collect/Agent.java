package org.dssflux.cli.collect;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Mono;

/**
 * Sends reports to a collector, through its restarts. A report is sampled only once the one before is confirmed, so
 * a slow collector gets fewer and fresher ones, and nothing queues.
 */
final class Agent {
    /** The count of an agent whose only end is a signal. */
    static final long ENDLESS = Long.MAX_VALUE;

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration GOODBYE = Duration.ofSeconds(2);

    private final Mono<Peer> connect;
    private final Supplier<Report> sampler;
    private final Mono<Boolean> stop;
    private final Consumer<String> notes;
    private long confirmed;
    private long unconfirmed;

    Agent(Mono<Peer> connect, Supplier<Report> sampler, Mono<Boolean> stop, Consumer<String> notes) {
        this.connect = connect;
        this.sampler = sampler;
        this.stop = stop;
        this.notes = notes;
    }

    /**
     * Returns once {@code count} reports are confirmed, and fails on a signal before that, unless it is endless. Only the
     * first contact has a deadline.
     */
    void run(Duration interval, long count, Duration firstContact) {
        Optional<Peer> collector = reach(firstContact);
        while (collector.isPresent() && !report(collector.get(), interval, count)) {
            collector = waitFor(RETRY) ? reach(ChronoUnit.FOREVER.getDuration()) : Optional.empty();
        }
        notes.accept(RankSnapshot.count(confirmed, "report") + " confirmed, " + unconfirmed + " not confirmed");
        if (count != ENDLESS && confirmed < count) {
            throw Failure.stopped();
        }
    }

    /** Empty on a signal. */
    private Optional<Peer> reach(Duration patience) {
        long start = System.nanoTime();
        PeerException.Reason told = null;
        do {
            try {
                return connect.takeUntilOther(stop).blockOptional().map(this::requireCollector);
            } catch (PeerException e) {
                if (!mayPass(e) || Duration.ofNanos(System.nanoTime() - start).compareTo(patience) >= 0) {
                    throw e;
                }
                if (e.reason() != told) {
                    notes.accept("waiting for the collector: " + e.getMessage());
                    told = e.reason();
                }
            }
        } while (waitFor(RETRY));
        return Optional.empty();
    }

    /** Each attempt with a wrong version prints a warning in a job's output, so that one above all is not repeated. */
    private static boolean mayPass(PeerException failure) {
        return switch (failure.reason()) {
            case WRONG_VERSION, OPEN_MPI_5, TLS, REFUSED, PROTOCOL -> false;
            default -> true;
        };
    }

    /** An mpirun would keep every report in its memory for good. */
    private Peer requireCollector(Peer peer) {
        if (peer.isPlain()) {
            peer.shutdown().onErrorComplete().block();
            throw notACollector(peer);
        }
        notes.accept("reporting to " + peer.name());
        return peer;
    }

    private static Failure notACollector(Peer peer) {
        return new Failure(peer.name() + " is not a collector; give the URI that 'dss collect --uri-file' wrote");
    }

    /** Returns false if the collector was lost. */
    private boolean report(Peer collector, Duration interval, long count) {
        try {
            do {
                deliver(collector, sampler.get());
            } while (confirmed < count && waitFor(interval));
            return true;
        } catch (StreamException e) {
            if (e.reason() == StreamException.Reason.UNKNOWN_TOPIC) {
                throw notACollector(collector);
            }
            if (e.reason() == StreamException.Reason.TOPIC_MISMATCH) {
                throw e;
            }
            return false;
        } finally {
            collector.shutdown(Duration.ZERO).take(GOODBYE).onErrorComplete().block();
            collector.dispose();
        }
    }

    private void deliver(Peer collector, Report report) {
        try {
            collector
                    .send(Report.TOPIC, Mono.just(report))
                    .thenReturn(true)
                    .takeUntilOther(stop.delayElement(GOODBYE))
                    .blockOptional()
                    .ifPresentOrElse(done -> confirmed++, () -> notConfirmed(report, "the agent is stopping"));
        } catch (StreamException e) {
            notConfirmed(report, Failure.describe(e));
            throw e;
        }
    }

    private void notConfirmed(Report report, String why) {
        unconfirmed++;
        notes.accept("not confirmed: the report of "
                + report.node().sampleTime().toInstant().truncatedTo(ChronoUnit.MILLIS) + ", with "
                + RankSnapshot.count(report.processes().size(), "PSTAT") + ": " + why);
    }

    /** Returns false, early, on a signal. */
    private boolean waitFor(Duration duration) {
        return stop.take(duration).blockOptional().isEmpty();
    }
}
