package org.dssflux.cli.demo;

import static org.dssflux.cli.demo.Reading.grouped;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedStatus;
import org.dssflux.transport.feed.Log;
import reactor.core.publisher.Flux;

/** The demo's last act: a feed into the receiver's log, and a SIGKILL in the middle of it. */
final class CrashAct {
    /** How many values are confirmed before the kill, and again after it. The log takes a few MiB. */
    private static final long VALUES = 100_000;

    private static final long BACKLOG_BYTES = 256 * 1024;
    private static final Duration TICK = Duration.ofMillis(5);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Held here, because a logger that nobody holds forgets its level. */
    private static final Logger FEED_WARNINGS = Logger.getLogger(Feed.class.getName());

    private final Terminal terminal;
    private final ReceiverProcess receiver;
    private final Samples samples;

    CrashAct(Terminal terminal, ReceiverProcess receiver, Samples samples) {
        this.terminal = terminal;
        this.receiver = receiver;
        this.samples = samples;
    }

    void play() throws IOException {
        // The feed would warn of the very outage that is on show.
        FEED_WARNINGS.setLevel(Level.SEVERE);
        terminal.println("\nNow the same PSTATs as a feed, which the receiver syncs to a log before it confirms them.");
        Feed feed = Feed.of(Receiver.STATS, "demo")
                .to(receiver.contact())
                .maxBytes(BACKLOG_BYTES)
                .start(samples.stream());
        try {
            CompletableFuture<?> end = CompletableFuture.anyOf(
                    feed.onClose().toFuture(), terminal.stopRequested().toFuture());
            if (awaitConfirmed(feed, VALUES, end)) {
                crash(feed, end);
            }
            samples.end();
            feed.onClose().block(PATIENCE);
        } finally {
            feed.dispose();
        }
        compare();
    }

    private void crash(Feed feed, CompletableFuture<?> end) throws IOException {
        int pid = receiver.pid();
        receiver.kill();
        FeedStatus status = feed.status();
        terminal.println("Killed the receiver, pid " + pid + ", with SIGKILL: " + grouped(status.confirmed())
                + " confirmed, " + grouped(status.backlog()) + " under way.");
        receiver.restart();
        terminal.println("Started it again, as pid " + receiver.pid() + ". The feed goes on from where its log ends.");
        awaitConfirmed(feed, status.confirmed() + VALUES, end);
    }

    /** Returns false if the feed or the demo has ended first. */
    private static boolean awaitConfirmed(Feed feed, long count, CompletableFuture<?> end) {
        Flux.interval(TICK)
                .filter(tick -> end.isDone() || feed.status().confirmed() >= count)
                .next()
                .timeout(PATIENCE)
                .onErrorMap(timeout -> new Failure("the feed got stuck"
                        + feed.status()
                                .problem()
                                .map(problem -> ": " + Failure.describe(problem))
                                .orElse("")))
                .block();
        return !end.isDone();
    }

    private void compare() {
        Tally.Counter counter = new Tally.Counter();
        Log.read(receiver.log(), Receiver.STATS).doOnNext(counter::add).blockLast();
        Tally sent = samples.sent();
        Tally stored = counter.tally();
        String counts = "sent " + grouped(sent.count()) + ", stored " + grouped(stored.count());
        if (!sent.agreesWith(stored)) {
            throw new Failure("the log differs from what was sent, which is a bug: " + counts);
        }
        terminal.println("Read back from the log: " + counts + ", and the checksums agree.");
    }
}
