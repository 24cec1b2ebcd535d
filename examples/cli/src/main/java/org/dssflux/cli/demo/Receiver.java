package org.dssflux.cli.demo;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.net.ServerOptions;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Program;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.oob.OobServer;
import picocli.CommandLine.ExitCode;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The demo's second JVM. */
public final class Receiver {

    static final String INSECURE = "--insecure";
    static final int SOCKET_BUFFER_BYTES = 64 * 1024;
    static final Topic<ProcessStats> STATS = Topic.of(200, PSTAT);

    /** Tells the receiver whether to run, and gets its tally. It shares the connection with the stalled stream. */
    static final CallTopic<Boolean, Tally> CONTROL = CallTopic.of(201, BOOL, Tally.CODEC);

    private static final int BATCH = 256;

    private Receiver() {}

    /** Started by {@code dss demo}, with the directory of its log. */
    public static void main(String[] arguments) {
        Program.runAndExit(terminal -> {
            try (Log log = Log.open(Path.of(arguments[0]))) {
                serve(terminal, log, List.of(arguments).contains(INSECURE));
                return ExitCode.OK;
            } catch (IOException | RuntimeException e) {
                if (!terminal.outputClosed()) {
                    terminal.note("dss demo: in the second JVM: " + Failure.describe(e));
                }
                return ExitCode.SOFTWARE;
            }
        });
    }

    /** Prints its URI and serves until stdin closes, which happens however the first JVM ends. */
    private static void serve(Terminal terminal, Log log, boolean insecure) throws IOException {
        // Ctrl-C reaches both processes, and this one has to stay for the final count.
        var unused = terminal.stopRequested();
        Sinks.Many<Boolean> running = Sinks.many().replay().latestOrDefault(true);
        Tally.Counter received = new Tally.Counter();
        OobServer.Builder handlers = FeedReceiver.of(STATS, log.store())
                .attach(OobServer.create())
                .socketBufferBytes(SOCKET_BUFFER_BYTES)
                .onStream(STATS, (peer, stats) -> consume(stats, running.asFlux(), received))
                .onRequest(CONTROL, (peer, run) -> {
                    running.tryEmitNext(run);
                    return Mono.just(received.tally());
                });
        OobServer server = ServerOptions.bind(insecure ? handlers : handlers.sameUserOnly(), INSECURE);
        try (InputStream parent = terminal.open(null)) {
            terminal.println(server.uri().toString());
            parent.transferTo(OutputStream.nullOutputStream());
        } finally {
            server.dispose();
        }
    }

    /** Stopping is nothing but not asking for more. Nobody tells the sender. */
    private static Mono<Void> consume(Flux<ProcessStats> stats, Flux<Boolean> running, Tally.Counter received) {
        Mono<Boolean> whenRunning = running.filter(run -> run).next();
        return stats.buffer(BATCH)
                .concatMap(batch -> whenRunning.doOnNext(run -> batch.forEach(received::add)))
                .then();
    }
}
