package org.dssflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.fixtures.Resources;

/**
 * One {@code dss} command, started on a thread of the tests' own JVM. Arguments may be any objects, such
 * as paths. Closing acts as SIGTERM and waits for the end.
 */
public final class DssRun implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 100;

    private final Capture out = new Capture();
    private final Capture err = new Capture();
    private final CompletableFuture<Integer> status;
    private final Terminal terminal;

    private DssRun(InputStream stdin, OutputStream stdout, boolean errIsScreen, Object... arguments) {
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        terminal = new Terminal(stdin, stdout == null ? out : stdout, err, false, errIsScreen);
        status = CompletableFuture.supplyAsync(() -> Dss.run(terminal, words), task -> {
            Thread thread = new Thread(task, "dss-run");
            thread.setDaemon(true);
            thread.start();
        });
        status.whenComplete((code, failure) -> List.of(out, err).forEach(Capture::end));
    }

    public static DssRun dss(Object... arguments) {
        return dssReading("", arguments);
    }

    public static DssRun dssReading(String stdin, Object... arguments) {
        return dssReading(stdin.getBytes(UTF_8), arguments);
    }

    public static DssRun dssReading(byte[] stdin, Object... arguments) {
        return dssReading(new ByteArrayInputStream(stdin), arguments);
    }

    public static DssRun dssReading(InputStream stdin, Object... arguments) {
        return new DssRun(stdin, null, false, arguments);
    }

    /** For output that is too large to keep. */
    public static DssRun dssWriting(OutputStream stdout, Object... arguments) {
        return new DssRun(InputStream.nullInputStream(), stdout, false, arguments);
    }

    /** With a screen for stderr. */
    public static DssRun dssWatched(InputStream stdin, Object... arguments) {
        return new DssRun(stdin, null, true, arguments);
    }

    /** Waits for the end and returns the exit status. */
    public int status() {
        return status.copy()
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    throw new AssertionError("no exit status; stderr:\n" + err(), failure);
                })
                .join();
    }

    /** Waits for an exit with 0. */
    public DssRun succeeds() {
        assertThat(status()).as("exit status; stderr:%n%s", err()).isZero();
        return this;
    }

    /** Waits for an exit with this status, and returns stderr. */
    public String fails(int expected) {
        assertThat(status()).as("exit status; stderr:%n%s", err()).isEqualTo(expected);
        assertThat(err()).doesNotContain("\tat ");
        return err();
    }

    /** Waits until stdout holds this text. */
    public DssRun awaitOut(String text) {
        assertThat(out.await(text)).as("stdout; stderr:%n%s", err()).contains(text);
        return this;
    }

    /** Waits until stderr holds this text. */
    public DssRun awaitErr(String text) {
        assertThat(err.await(text)).contains(text);
        return this;
    }

    /** Acts as SIGTERM. */
    public DssRun stop() {
        terminal.requestStop();
        return this;
    }

    public byte[] bytes() {
        return out.toByteArray();
    }

    public String out() {
        return out.toString(UTF_8);
    }

    public List<String> lines() {
        return out().lines().toList();
    }

    public List<JsonNode> jsonLines() {
        return out().lines().map(Resources::parse).toList();
    }

    public String err() {
        return err.toString(UTF_8);
    }

    @Override
    public void close() {
        stop().status();
    }

    private static final class Capture extends ByteArrayOutputStream {
        private boolean ended;

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            notifyAll();
        }

        synchronized void end() {
            ended = true;
            notifyAll();
        }

        synchronized String await(String text) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
            try {
                while (!ended && !toString(UTF_8).contains(text) && System.nanoTime() - deadline < 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
                }
            } catch (InterruptedException e) {
                throw new AssertionError("interrupted while waiting for " + text, e);
            }
            return toString(UTF_8);
        }
    }
}
