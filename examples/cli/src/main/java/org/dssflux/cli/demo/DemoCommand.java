package org.dssflux.cli.demo;

import static org.dssflux.cli.demo.Reading.grouped;
import static org.dssflux.cli.demo.Reading.oneDecimal;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.Sampler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code dss demo}. */
@Command(
        name = "demo",
        description = {
            "Stream real process statistics to a second JVM, and watch backpressure work.",
            "The receiver runs, stops, and runs again. Then it is killed, and nothing is lost.",
            "Nothing leaves 127.0.0.1."
        },
        footer = "  dss demo")
public final class DemoCommand implements Subcommand {
    /** How long the sender may go on once the receiver has stopped, even on a crowded machine. */
    private static final double SECONDS_TO_STALL = 5;

    @Option(
            names = "--phase",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long each of the three phases lasts. Default: 3.")
    Duration phase = Duration.ofSeconds(3);

    @Option(
            names = Receiver.INSECURE,
            description = "Let other users of this host reach the receiver, on a system that cannot tell them apart.")
    boolean insecure;

    private final Sampler sampler = Sampler.local();
    private final Samples samples = new Samples(sampler);

    @Override
    public void run(Terminal terminal) throws IOException {
        try (ReceiverProcess receiver = new ReceiverProcess(insecure)) {
            terminal.println("Streaming PSTATs, Open MPI's process statistics, from this JVM to a second one.");
            terminal.println(
                    "This machine's " + samples.refresh() + " processes are sampled once a second, and the latest");
            terminal.println("samples are repeated as fast as the receiver asks for them.");
            ContactUri uri = receiver.awaitUri();
            Peer peer = OobClient.create()
                    .socketBufferBytes(Receiver.SOCKET_BUFFER_BYTES)
                    .connect(uri)
                    .blockOptional()
                    .orElseThrow();
            terminal.println("Receiver: " + uri + ", " + Receiver.SOCKET_BUFFER_BYTES / 1024 + " KiB socket buffers");
            terminal.println("\n" + Reading.TITLES);
            try {
                stream(terminal, peer, receiver.pid());
                peer.shutdown().block();
            } finally {
                terminal.status("");
                peer.dispose();
            }
            if (!terminal.stopRequested().toFuture().isDone()) {
                Samples fresh = new Samples(sampler);
                fresh.refresh();
                new CrashAct(terminal, receiver, fresh).play();
            }
        }
    }

    private void stream(Terminal terminal, Peer peer, int receiverPid) {
        CompletableFuture<Void> sending = new CompletableFuture<>();
        CompletableFuture<?> end =
                CompletableFuture.anyOf(sending, terminal.stopRequested().toFuture());
        Monitor monitor = new Monitor(terminal, sampler, samples, peer, receiverPid, end);
        peer.send(Receiver.STATS, samples.stream())
                .subscribe(null, sending::completeExceptionally, () -> sending.complete(null));

        flow(monitor);
        Reading stopped = monitor.latest();
        Reading stalled = stall(monitor);
        Reading resumed = monitor.latest();
        flow(monitor);
        boolean wasInterrupted = monitor.isInterrupted();
        samples.end();
        monitor.control(true);
        sending.join();
        double flowing = monitor.seconds() - (resumed.seconds() - stopped.seconds());

        terminal.println("");
        if (!wasInterrupted) {
            explain(terminal, stalled, resumed);
        }
        sumUp(terminal, samples.sent(), monitor.control(true), flowing);
    }

    private void flow(Monitor monitor) {
        double end = monitor.seconds() + phaseSeconds();
        monitor.control(true);
        while (monitor.latest().seconds() < end && !monitor.isInterrupted()) {
            monitor.tick(true);
        }
        monitor.keep();
    }

    /** Stops the receiver until the sender has stood still for a phase, and returns the reading where that began. */
    private Reading stall(Monitor monitor) {
        double deadline = monitor.seconds() + SECONDS_TO_STALL;
        monitor.control(false);
        Reading still = monitor.latest();
        while (monitor.latest().seconds() - still.seconds() < phaseSeconds() && !monitor.isInterrupted()) {
            Reading now = monitor.tick(false);
            if (now.sent() != still.sent()) {
                still = now;
            }
            if (still.seconds() > deadline) {
                throw new Failure("the sender went on although the receiver had stopped, which is a bug");
            }
        }
        monitor.keep();
        return still;
    }

    private double phaseSeconds() {
        return phase.toMillis() / 1e3;
    }

    private static void explain(Terminal terminal, Reading stalled, Reading resumed) {
        terminal.println("When the receiver stopped, so did the sender: " + grouped(resumed.sent() - resumed.received())
                + " PSTATs ahead, it sent");
        String stillFor = "nothing for " + oneDecimal(resumed.seconds() - stalled.seconds()) + " s.";
        double growth = resumed.senderMib() + resumed.receiverMib() - stalled.senderMib() - stalled.receiverMib();
        String memory = " The two JVMs' memory changed by " + oneDecimal(growth) + " MiB meanwhile.";
        terminal.println(resumed.senderMib() > 0 ? stillFor + memory : stillFor);
    }

    private static void sumUp(Terminal terminal, Tally sent, Tally received, double seconds) {
        received.largest()
                .filter(largest -> largest.rss() > 0)
                .ifPresent(largest -> terminal.println("Largest process that the receiver heard of: "
                        + Text.printable(largest.command()) + ", pid " + largest.pid() + ", "
                        + oneDecimal(largest.rss()) + " MiB."));
        String counts = "sent " + grouped(sent.count()) + ", received " + grouped(received.count());
        if (!sent.agreesWith(received)) {
            throw new Failure("the two ends disagree on what was streamed, which is a bug: " + counts);
        }
        terminal.println("In all: " + counts + ", and the checksums agree.");
        terminal.println("Rate: " + grouped(Math.round(received.count() / seconds))
                + " PSTATs a second while running, warm-up included.");
    }
}
