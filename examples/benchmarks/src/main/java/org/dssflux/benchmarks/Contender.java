package org.dssflux.benchmarks;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A program that plays rounds: it reads a workload's name from a line, does that work for a moment, and answers with
 * its figure (a time, a size or a rate) and a checksum of the result.
 */
record Contender(String name, List<String> command) {
    record Score(double figure, long checksum) {}

    static Contender java(String name, Class<?> player, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-Xms256m",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Dio.netty.leakDetection.level=disabled",
                "-Dio.grpc.netty.shaded.io.netty.leakDetection.level=disabled",
                "-cp",
                System.getProperty("java.class.path"),
                player.getName()));
        command.addAll(List.of(arguments));
        return new Contender(name, command);
    }

    static Contender program(String name, String program, String... arguments) {
        String path = Path.of(System.getProperty("peers"), program).toString();
        return new Contender(
                name, Stream.concat(Stream.of(path), Stream.of(arguments)).toList());
    }

    Contender withHeap(String size) {
        return new Contender(
                name,
                command.stream()
                        .map(word -> word.replaceFirst("^(-Xm[sx]).*", "$1" + size))
                        .toList());
    }

    /** Returns this Java player with no library but those in a jar of the command, which holds all that dssflux needs. */
    Contender onJar(String otherName, String jar) {
        String players = System.getProperty("java.class.path").split(File.pathSeparator, 2)[0];
        List<String> other = new ArrayList<>(command);
        other.set(other.indexOf("-cp") + 1, players + File.pathSeparator + jar);
        return new Contender(otherName, other);
    }

    Running start() throws IOException {
        return new Running(
                name,
                new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start());
    }

    static final class Running implements AutoCloseable {
        private final String name;
        private final Process process;
        private final BufferedReader answers;
        private final PrintWriter orders;

        private Running(String name, Process process) {
            this.name = name;
            this.process = process;
            this.answers = process.inputReader(StandardCharsets.UTF_8);
            this.orders = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true);
        }

        Score play(String workload) throws IOException {
            orders.println(workload);
            String answer = answers.readLine();
            if (answer == null) {
                throw new IOException(name + " failed on " + workload);
            }
            String[] fields = answer.split(" ", 2);
            return new Score(Double.parseDouble(fields[0]), Long.parseLong(fields[1]));
        }

        @Override
        public void close() {
            orders.close();
            process.onExit()
                    .completeOnTimeout(process, 5, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }
}
