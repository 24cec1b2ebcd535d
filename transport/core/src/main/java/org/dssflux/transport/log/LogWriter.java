package org.dssflux.transport.log;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a log. Changes from any thread wait in line, and all that gather during one sync share the next. Results
 * are given on the disk's thread, which must not be kept waiting. Thread-safe.
 */
public final class LogWriter {
    private static final long MAX_COMMIT_BYTES = 4L * 1024 * 1024;
    private static final int MAX_WAITING = 1 << 20;

    private final Disk disk;
    private final Path path;
    private final LogFiles files;
    private final long commitBytes;
    private final Consumer<String> report;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private final Queue<Change<?>> waiting = new ArrayDeque<>();
    private boolean isRunning;
    private boolean isClosing;

    private volatile Summary summary;
    private boolean isTidyingInVain;

    /**
     * The log as of its last sync.
     *
     * @param earliest the offset of the first value that is still there
     * @param end the offset after the last value
     * @param bytes what its segments take
     */
    public record Summary(UUID id, long earliest, long end, long bytes, Bytes note) {}

    private LogWriter(Disk disk, Path path, LogFiles files, Retention retention, Consumer<String> report) {
        this.disk = disk;
        this.path = path;
        this.files = files;
        this.commitBytes = Math.min(MAX_COMMIT_BYTES, retention.segmentBytes());
        this.report = report;
        this.summary = summarize(files);
    }

    /**
     * Opens or creates a log in a directory, or in one file. It blocks, and reads the last segment.
     *
     * @param report is told of bytes that are moved aside, and of segments that cannot be made or deleted. It must not throw
     * @throws DssException if there is another writer, synced bytes are damaged, or the disk fails
     */
    public static LogWriter open(
            Disk disk, Path path, boolean isDirectory, Retention retention, Consumer<String> report) {
        try {
            LogWriter writer = new LogWriter(
                    disk, path, LogFiles.open(disk, path, isDirectory, retention, report), retention, report);
            writer.tidy(0);
            return writer;
        } catch (IOException e) {
            throw failure("cannot open the log", path, e);
        }
    }

    /** Returns an error that says what could not be done where, and why. */
    public static DssException failure(String what, Path path, IOException cause) {
        String why = String.valueOf(cause.getMessage());
        if (cause instanceof FileSystemException refusal) {
            why = refusal.getReason() != null ? refusal.getReason() : reasonFor(refusal);
        }
        return new DssException(Text.printable(what + " " + path + ": " + why), cause);
    }

    private static String reasonFor(FileSystemException refusal) {
        if (refusal instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (refusal instanceof AccessDeniedException) {
            return "permission denied";
        }
        return refusal instanceof FileAlreadyExistsException
                ? refusal.getFile() + " is not a directory"
                : refusal.toString();
    }

    private static Summary summarize(LogFiles files) {
        return new Summary(files.state.id, files.earliest(), files.state.offset, files.bytes(), files.state.note);
    }

    /** Returns what is synced. */
    public Summary summary() {
        return summary;
    }

    /** Gives the change's result once what it did is synced. A change that throws must have done nothing. */
    public <R> CompletableFuture<R> submit(Function<Commit, R> action) {
        Change<R> change = new Change<>(action);
        synchronized (this) {
            if (isClosing || waiting.size() == MAX_WAITING) {
                String why = isClosing ? " is closed" : " has " + MAX_WAITING + " writes waiting";
                return CompletableFuture.failedFuture(new DssException(Text.printable("the log " + path + why)));
            }
            waiting.add(change);
        }
        start();
        return change.done;
    }

    /** Finishes the changes that wait, and gives up the files and the lock. */
    public CompletableFuture<Void> close() {
        synchronized (this) {
            isClosing = true;
        }
        start();
        return closed;
    }

    /** Closes a log that has had no changes, on the caller's thread. */
    public void closeNow() {
        synchronized (this) {
            isClosing = true;
            isRunning = true;
        }
        run();
    }

    private void start() {
        synchronized (this) {
            if (isRunning) {
                return;
            }
            isRunning = true;
        }
        try {
            disk.executor().execute(this::run);
        } catch (RuntimeException | Error noThread) {
            // What waits must not wait for ever, so this thread does the work.
            run();
        }
    }

    private void run() {
        while (true) {
            synchronized (this) {
                if (waiting.isEmpty()) {
                    if (isClosing) {
                        break;
                    }
                    isRunning = false;
                    return;
                }
            }
            commitWaiting();
        }
        try {
            files.close();
            closed.complete(null);
        } catch (IOException e) {
            closed.completeExceptionally(failure("cannot close the log", path, e));
        } catch (RuntimeException | Error e) {
            closed.completeExceptionally(e);
        }
    }

    private synchronized @Nullable Change<?> nextChange() {
        return waiting.poll();
    }

    private void commitWaiting() {
        Commit commit = new Commit(files.state, files.slots, disk.millis());
        List<Change<?>> changes = new ArrayList<>();
        Throwable failure = write(commit, changes);
        tidy(commit.released);
        changes.forEach(each -> each.finish(failure));
    }

    /** Fills the commit from the changes that wait, and returns why it was undone if it was. */
    private @Nullable Throwable write(Commit commit, List<Change<?>> changes) {
        try {
            Change<?> change;
            while (commit.bytes < commitBytes && (change = nextChange()) != null) {
                changes.add(change);
                change.apply(commit);
            }
            if (!commit.entries.isEmpty()) {
                files.append(commit.entries);
            }
            return null;
        } catch (IOException | RuntimeException | Error e) {
            commit.undo();
            return e instanceof IOException io ? failure("cannot write to the log", path, io) : e;
        }
    }

    private void tidy(long released) {
        try {
            files.tidy(released);
            isTidyingInVain = false;
        } catch (IOException | RuntimeException | Error e) {
            if (!isTidyingInVain) {
                IOException cause = e instanceof IOException io ? io : new IOException(e);
                report.accept(String.valueOf(failure("cannot rotate or delete segments of", path, cause)
                        .getMessage()));
            }
            isTidyingInVain = true;
        }
        summary = summarize(files);
    }

    private static final class Change<R> {
        final CompletableFuture<R> done = new CompletableFuture<>();
        private final Function<Commit, R> action;
        private @Nullable R result;

        Change(Function<Commit, R> action) {
            this.action = action;
        }

        void apply(Commit commit) {
            try {
                result = action.apply(commit);
            } catch (RuntimeException refused) {
                done.completeExceptionally(refused);
            }
        }

        void finish(@Nullable Throwable failure) {
            if (failure == null) {
                done.complete(result);
            } else {
                done.completeExceptionally(failure);
            }
        }
    }
}
