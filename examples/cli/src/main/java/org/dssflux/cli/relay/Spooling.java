package org.dssflux.cli.relay;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.frame.Frame;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.feed.FeedException;
import org.dssflux.transport.feed.FeedStatus;
import org.dssflux.transport.feed.Spool;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One run of {@code dss send --spool}. However it ends, it says how much of its input the spool has taken. */
final class Spooling {
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration LOOK = Duration.ofMillis(100);

    private final Terminal terminal;
    private final Path directory;
    private final Spool<Frame> spool;
    private final long takenBefore;
    private volatile boolean hasInputEnded;

    /** Takes over the spool. */
    Spooling(Terminal terminal, Path directory, Spool<Frame> spool) {
        this.terminal = terminal;
        this.directory = directory;
        this.spool = spool;
        this.takenBefore = taken();
    }

    /** Returns once the input and all that earlier runs have left is confirmed. */
    @SuppressWarnings("try") // The progress line only needs closing.
    void deliver(Flux<Frame> input, Supplier<String> reading) {
        Mono<Void> stop = terminal.stopRequested().then(Mono.error(new Failure("stopped before all was confirmed")));
        try (Terminal.Progress progress = terminal.progressOnScreen(() -> hasInputEnded ? waiting() : reading.get())) {
            spool.write(input).or(stop).block();
            hasInputEnded = true;
            terminal.note("spooled " + (taken() - takenBefore));
            Mono.firstWithSignal(spool.drained(), stop, refusal()).block();
        } catch (RuntimeException e) {
            spool.shutdown(GRACE).onErrorComplete().block();
            throw new Failure(Failure.describe(e) + whatRemains(), e);
        }
        spool.close();
    }

    /** Fails once a receiver is there and says no, which waiting does not cure. */
    private Mono<Void> refusal() {
        return Flux.interval(LOOK)
                .onBackpressureDrop()
                .mapNotNull(tick -> spool.status().problem().orElse(null))
                .filter(problem ->
                        problem instanceof FeedException known && known.reason() == FeedException.Reason.REFUSED)
                .next()
                .flatMap(refused -> Mono.error(withCure(refused)));
    }

    private static Throwable withCure(Throwable refusal) {
        return refusal.getCause() instanceof StreamException stream
                        && stream.reason() == StreamException.Reason.UNKNOWN_TOPIC
                ? new Failure(refusal.getMessage() + "; send to a 'dss listen' that knows --record", refusal)
                : refusal;
    }

    private long taken() {
        FeedStatus status = spool.status();
        return status.confirmed() + status.backlog();
    }

    private String waiting() {
        FeedStatus status = spool.status();
        return messages(status.backlog()) + " to be confirmed"
                + (status.state() == FeedStatus.State.CONNECTING ? ", waiting for the receiver" : "");
    }

    private String whatRemains() {
        String text = hasInputEnded ? "" : "; the spool took " + messages(taken() - takenBefore) + " of this input";
        long backlog = spool.status().backlog();
        return backlog == 0 ? text : text + "; " + directory + " keeps " + messages(backlog) + " for the next run";
    }

    private static String messages(long count) {
        return count + (count == 1 ? " message" : " messages");
    }
}
