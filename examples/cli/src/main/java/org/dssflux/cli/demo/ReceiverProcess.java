package org.dssflux.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;

/** The first JVM's handle on the {@link Receiver}, and on the temporary directory that outlives a kill. */
final class ReceiverProcess implements AutoCloseable {
    private static final int EXIT_SECONDS = 3;

    private final Path directory;
    private final ProcessBuilder command;
    private Process process;

    /** Starts a JVM on this one's class path, which is just the jar wherever that has been copied. */
    ReceiverProcess(boolean insecure) throws IOException {
        directory = Files.createTempDirectory("dss-demo-");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        // The manifest's grant of native access counts only with -jar.
        command = new ProcessBuilder(
                        java,
                        "-Xmx32m",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        Receiver.class.getName(),
                        directory.resolve("log").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        if (insecure) {
            command.command().add(Receiver.INSECURE);
        }
        process = command.start();
    }

    /** Waits until it listens. */
    ContactUri awaitUri() throws IOException {
        BufferedReader out = process.inputReader(UTF_8);
        // The JVM prints its own warnings on stdout.
        for (String line = out.readLine(); line != null; line = out.readLine()) {
            if (line.contains(";tcp://")) {
                Files.writeString(directory.resolve("uri"), line);
                return ContactUri.parse(line);
            }
        }
        throw new Failure("the second JVM ended before it could listen on 127.0.0.1");
    }

    /** Returns a contact that follows it through restarts. */
    Contact contact() {
        return Contact.of(directory.resolve("uri"));
    }

    Path log() {
        return directory.resolve("log");
    }

    int pid() {
        return (int) process.pid();
    }

    /** Sends SIGKILL, and waits for the end. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Starts it again after {@link #kill}, and waits until it listens. */
    void restart() throws IOException {
        process = command.start();
        awaitUri();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit()
                .completeOnTimeout(process, EXIT_SECONDS, TimeUnit.SECONDS)
                .join();
        kill();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
