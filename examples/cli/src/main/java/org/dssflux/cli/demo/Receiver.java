package org.dssflux.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.dssflux.cli.Dss;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The demo's second JVM: {@link #serve} runs in it, and an instance is the first JVM's handle on it. */
final class Receiver implements AutoCloseable {
    static final String OPTION = "--receiver";
    static final int SOCKET_BUFFER_BYTES = 64 * 1024;
    static final Topic<ProcessStats> STATS = Topic.of(200, PSTAT);

    /** Tells the receiver whether to run, and gets its tally. It shares the connection with the stalled stream. */
    static final CallTopic<Boolean, Tally> CONTROL = CallTopic.of(201, BOOL, Tally.CODEC);

    private static final int BATCH = 256;
    private static final int EXIT_SECONDS = 3;

    private final Process process;

    private Receiver(Process process) {
        this.process = process;
    }

    /** Prints its URI and serves until stdin closes, which happens however the first JVM ends. */
    static void serve(Terminal terminal) throws IOException {
        // Ctrl-C reaches both processes, and this one has to stay for the final count.
        var unused = terminal.stopRequested();
        Sinks.Many<Boolean> running = Sinks.many().replay().latestOrDefault(true);
        Tally.Counter received = new Tally.Counter();
        OobServer server = OobServer.create()
                .socketBufferBytes(SOCKET_BUFFER_BYTES)
                .onStream(STATS, (peer, stats) -> consume(stats, running.asFlux(), received))
                .onRequest(CONTROL, (peer, run) -> {
                    running.tryEmitNext(run);
                    return Mono.just(received.tally());
                })
                .bindNow();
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

    /** Starts a JVM on this one's class path, which is just the jar wherever that has been copied. */
    static Receiver start() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        ProcessBuilder command =
                new ProcessBuilder(java, "-Xmx32m", "-cp", classPath, Dss.class.getName(), "demo", OPTION);
        return new Receiver(
                command.redirectError(ProcessBuilder.Redirect.INHERIT).start());
    }

    /** Waits until it listens. */
    ContactUri uri() throws IOException {
        BufferedReader out = process.inputReader(UTF_8);
        // The JVM prints its own warnings on stdout.
        for (String line = out.readLine(); line != null; line = out.readLine()) {
            if (line.contains(";tcp://")) {
                return ContactUri.parse(line);
            }
        }
        throw new Failure("the second JVM ended before it could listen on 127.0.0.1");
    }

    int pid() {
        return (int) process.pid();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit()
                .completeOnTimeout(process, EXIT_SECONDS, TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
    }
}
