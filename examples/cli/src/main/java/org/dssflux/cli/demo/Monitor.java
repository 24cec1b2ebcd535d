package org.dssflux.cli.demo;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.Sampler;
import reactor.core.publisher.Mono;

/** Reads both ends ten times a second. It keeps a line a second, and on a screen a live one below them. */
final class Monitor {
    private static final int SELF = (int) ProcessHandle.current().pid();
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final Sampler sampler;
    private final Samples samples;
    private final Peer peer;
    private final int receiverPid;
    private final CompletableFuture<?> interrupted;
    private final long start = System.nanoTime();
    private Reading kept = new Reading(0, true, 0, 0, 0, 0);
    private Reading latest = kept;

    Monitor(Terminal terminal, Sampler sampler, Samples samples, Peer peer, int receiverPid, CompletableFuture<?> end) {
        this.terminal = terminal;
        this.sampler = sampler;
        this.samples = samples;
        this.peer = peer;
        this.receiverPid = receiverPid;
        this.interrupted = end;
    }

    boolean isInterrupted() {
        return interrupted.isDone();
    }

    Reading latest() {
        return latest;
    }

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** Lets the receiver run or stops it, and returns what it has got so far. */
    Tally control(boolean run) {
        return peer.request(Receiver.CONTROL, run, DEADLINE).blockOptional().orElseThrow();
    }

    /** Waits a moment, and reads both ends. */
    Reading tick(boolean run) {
        Mono.delay(TICK).block();
        long received = control(run).count();
        long sent = samples.sent().count();
        double now = seconds();
        boolean newSecond = (long) now > (long) kept.seconds();
        boolean wasAsked = sent != latest.sent();
        // Reading /proc makes garbage, which would show in the very figure that is being read.
        latest = newSecond || wasAsked
                ? new Reading(now, run, sent, received, resident(SELF), resident(receiverPid))
                : new Reading(now, run, sent, received, latest.senderMib(), latest.receiverMib());
        if (newSecond) {
            keep();
            if (wasAsked) {
                samples.refreshSoon();
            }
        } else if (terminal.outIsScreen()) {
            terminal.status(latest.line(kept));
        }
        return latest;
    }

    /** Ends the current line, so that no line's rate mixes running with being stopped. */
    void keep() {
        terminal.status("");
        if (!latest.equals(kept)) {
            terminal.println(latest.line(kept));
            kept = latest;
        }
    }

    private double resident(int pid) {
        return sampler.process(pid).map(sample -> sample.stats().rss()).orElse(0f);
    }
}
