package org.dssflux.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.ContactUri;

/** The first JVM's handle on the {@link Receiver}. */
final class ReceiverProcess implements AutoCloseable {
    private static final int EXIT_SECONDS = 3;

    private final Process process;

    private ReceiverProcess(Process process) {
        this.process = process;
    }

    /** Starts a JVM on this one's class path, which is just the jar wherever that has been copied. */
    static ReceiverProcess start(boolean insecure) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        // The manifest's grant of native access counts only with -jar.
        ProcessBuilder command = new ProcessBuilder(
                java, "-Xmx32m", "--enable-native-access=ALL-UNNAMED", "-cp", classPath, Receiver.class.getName());
        if (insecure) {
            command.command().add(Receiver.INSECURE);
        }
        return new ReceiverProcess(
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
