package org.dssflux.cli.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The job, on this process's streams and in its process group, with each signal delivered once.
 *
 * <p>A signal to the group, such as Ctrl-C's, reaches the job by itself, and mpirun and srun take a second one as an order to
 * abort. Java does not say where a signal came from. So an idle process of the group stands witness: if it dies too, the
 * job has had the signal.
 */
final class JobProcess implements AutoCloseable {
    private static final List<String> SIGNALS = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM");
    private static final long WITNESS_MILLIS = 200;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    /** Set by the launcher script where it has changed LC_ALL for the JVM: to the value before, or else empty. */
    private static final String OUTER_LOCALE = "DSS_OUTER_LC_ALL";

    private final List<String> command;
    private final Consumer<String> notes;
    private final Map<String, Object> earlierHandlers = new HashMap<>();
    private @Nullable Process job;
    private @Nullable Process witness;
    private int statusIfNotStarted;

    JobProcess(List<String> command, Consumer<String> notes) {
        this.command = command;
        this.notes = notes;
    }

    /** Returns the process, or says why there is none. */
    synchronized Optional<Process> start() {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
        String locale = builder.environment().remove(OUTER_LOCALE);
        if (locale != null) {
            builder.environment().compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
        }
        if (needsQuitUnblocked()) {
            builder.command().addAll(0, List.of("env", "--default-signal=QUIT", "--"));
        }
        callWitness();
        SIGNALS.forEach(signal -> earlierHandlers.put(signal, Signals.register(signal, () -> passOn(signal))));
        try {
            job = builder.start();
        } catch (IOException e) {
            String reason = Failure.describe(e.getCause() == null ? e : e.getCause());
            statusIfNotStarted = reason.matches("(?s).*error(=|: )2\\b.*") ? NOT_FOUND : NOT_EXECUTABLE;
            notes.accept("cannot run " + command.get(0) + ": " + reason);
        }
        return Optional.ofNullable(job);
    }

    /** Before Java 20 a child starts with SIGQUIT blocked. GNU env undoes that from 8.31 on, and takes NAME=VALUE as its own. */
    private boolean needsQuitUnblocked() {
        return Runtime.version().feature() < 20
                && !command.get(0).contains("=")
                && succeeds(
                        "env", "--default-signal=QUIT", "sh", "-c", "[ -x \"$(command -v \"$0\")\" ]", command.get(0));
    }

    synchronized boolean hasStarted() {
        return job != null;
    }

    /** Returns the status as a shell would: 128 and more after a signal, and 126 or 127 for a command that cannot run. */
    int awaitStatus() {
        return job == null ? statusIfNotStarted : job.onExit().join().exitValue();
    }

    private synchronized void passOn(String signal) {
        if (job == null) {
            return;
        }
        boolean wasToTheGroup = witness != null
                && witness.onExit()
                        .thenApply(dead -> true)
                        .completeOnTimeout(false, WITNESS_MILLIS, TimeUnit.MILLISECONDS)
                        .join();
        if (wasToTheGroup) {
            callWitness();
        }
        boolean hasHadIt = wasToTheGroup
                && group(job.pid()).equals(group(ProcessHandle.current().pid()));
        if (!hasHadIt && job.isAlive()) {
            succeeds("sh", "-c", "kill -s " + signal + " " + job.pid());
        }
    }

    /** It must outlive the signals that this process does, or its death would be taken for news of the next one. */
    private void callWitness() {
        try {
            witness = silent("sh", "-c", "trap '' QUIT PIPE XFSZ; exec cat").start();
        } catch (IOException e) {
            witness = null;
        }
    }

    /** Returns a process's group, or nothing if /proc does not tell. */
    private static String group(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"), ISO_8859_1);
            return stat.substring(stat.lastIndexOf(')')).split(" ", -1)[3];
        } catch (IOException e) {
            return "";
        }
    }

    private static boolean succeeds(String... command) {
        try {
            return silent(command).start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static ProcessBuilder silent(String... command) {
        return new ProcessBuilder(command).redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
    }

    @Override
    public synchronized void close() {
        earlierHandlers.forEach(Signals::unregister);
        if (witness != null) {
            witness.destroyForcibly();
        }
    }
}
