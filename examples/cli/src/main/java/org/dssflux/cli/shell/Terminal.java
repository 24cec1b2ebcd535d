package org.dssflux.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A subcommand's surroundings: data goes to stdout and all else to stderr, as UTF-8 under any locale.
 * Any thread may use it, but writing can block, so an event loop should not.
 */
public final class Terminal {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final Duration PROGRESS_DELAY = Duration.ofSeconds(1);
    private static final Duration PROGRESS_PERIOD = Duration.ofMillis(250);
    private static final String ERASE_LINE = "\r\033[K";

    private final InputStream in;
    private final Stdout stdout;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean outIsScreen;
    private final boolean errIsScreen;
    private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
    private volatile boolean stopsGracefully;
    private boolean statusShown;

    /** Creates a terminal on the given streams, of which {@code out} must not buffer. */
    public Terminal(InputStream in, OutputStream out, OutputStream err, boolean outIsScreen, boolean errIsScreen) {
        this.in = in;
        this.stdout = new Stdout(out);
        this.out = new BufferedOutputStream(stdout, BUFFER_BYTES);
        this.err = new PrintStream(err, true, UTF_8);
        this.outIsScreen = outIsScreen;
        this.errIsScreen = errIsScreen;
    }

    /** Returns a terminal on the process's own streams. */
    public static Terminal system() {
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                isScreen(1),
                isScreen(2));
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17.
    private static boolean isScreen(int descriptor) {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }

    /** Opens a FILE argument, which is stdin if it is absent or {@code -}. The caller closes it. */
    public InputStream open(@Nullable Path file) throws IOException {
        // Unlike Files.newInputStream, this one's available() works on a pipe such as <(command).
        return file == null || file.toString().equals("-") ? in : new FileInputStream(file.toFile());
    }

    /**
     * Returns stdout, buffered, and flushed when the subcommand ends. Let its exceptions end the
     * subcommand: if the cause is a closed pipe, that end is quiet.
     */
    public OutputStream out() {
        return out;
    }

    /** Writes one line of data to stdout at once, as it is. Fails as {@link #out} does, but unchecked. */
    public void println(String line) {
        try {
            out.write((line + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns stdout for picocli's help, which ignores failures. */
    public PrintWriter helpWriter() {
        return new PrintWriter(out, true, UTF_8);
    }

    /** Tells whether a write has found that nobody reads stdout any more. */
    public boolean outputClosed() {
        return stdout.readerLeft();
    }

    /** Tells whether stdout is a screen that understands cursor movement. */
    public boolean outIsScreen() {
        return outIsScreen;
    }

    /** Tells whether stderr is a screen that understands cursor movement. */
    public boolean errIsScreen() {
        return errIsScreen;
    }

    /** Writes one line to stderr, with control characters made visible. */
    public synchronized void note(String line) {
        status("");
        err.print(Text.printable(line) + "\n");
    }

    /** Writes a stack trace to stderr. */
    public void noteStackTrace(Throwable failure) {
        failure.printStackTrace(err);
    }

    /** Replaces the status line on stderr, if that is a screen. An empty text removes it. */
    public synchronized void status(String text) {
        if (errIsScreen && (statusShown || !text.isEmpty())) {
            err.print(ERASE_LINE + Text.printable(text));
            statusShown = !text.isEmpty();
        }
    }

    /**
     * Keeps the status line up to date from another thread, once the work has lasted a second. Shows
     * nothing while data goes to the screen too.
     */
    public Progress progress(Supplier<String> text) {
        if (!errIsScreen || outIsScreen) {
            return () -> {};
        }
        return progressOnScreen(text);
    }

    /** Like {@link #progress}, for a subcommand that writes nothing to stdout meanwhile. */
    public Progress progressOnScreen(Supplier<String> text) {
        Disposable.Swap ticks = Disposables.swap();
        ticks.update(Flux.interval(PROGRESS_DELAY, PROGRESS_PERIOD, Schedulers.boundedElastic())
                .subscribe(tick -> redraw(ticks, text.get())));
        return () -> {
            ticks.dispose();
            status("");
        };
    }

    private synchronized void redraw(Disposable ticks, String text) {
        if (!ticks.isDisposed()) {
            status(text);
        }
    }

    /**
     * Returns a {@code Mono} that emits on SIGINT or SIGTERM. Once a subcommand has called this, such
     * a signal leaves it 15 seconds to return; otherwise it ends the process at once.
     */
    public Mono<Boolean> stopRequested() {
        stopsGracefully = true;
        return Mono.fromFuture(stop, true);
    }

    /** Acts as a signal does, and tells whether the subcommand listens for one. */
    public boolean requestStop() {
        stop.complete(true);
        return stopsGracefully;
    }

    /** A progress line, which closing removes. */
    public interface Progress extends AutoCloseable {
        @Override
        void close();
    }
}
