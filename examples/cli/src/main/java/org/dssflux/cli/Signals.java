package org.dssflux.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.dssflux.cli.shell.Terminal;
import picocli.CommandLine.ExitCode;

/** Turns SIGINT and SIGTERM into a request to stop, for a subcommand that listens for one. */
final class Signals {
    private static final int PATIENCE_SECONDS = 15;

    private Signals() {}

    static void runAndExit(Terminal terminal, IntSupplier command) {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(terminal, status), "dss-stop"));
        try {
            status.complete(command.getAsInt());
        } finally {
            status.complete(ExitCode.SOFTWARE);
        }
        System.exit(status.join());
    }

    private static void stop(Terminal terminal, CompletableFuture<Integer> status) {
        if (!status.isDone() && terminal.requestStop()) {
            status.completeOnTimeout(ExitCode.SOFTWARE, PATIENCE_SECONDS, TimeUnit.SECONDS);
            // Only halt can replace the status that the signal has set.
            Runtime.getRuntime().halt(status.join());
        }
    }
}
