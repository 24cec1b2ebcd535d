package org.dssflux.transport.feed;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.transport.log.DamageException;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.log.LogCursor;
import org.dssflux.transport.log.LogWriter;
import org.dssflux.transport.log.PipedSegment;
import org.dssflux.transport.session.Logs;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One subscriber's way through a log. */
final class LogReading {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Path path;
    private final LogCursor cursor;
    private boolean isClosed;

    private LogReading(Path path, LogCursor cursor) {
        this.path = path;
        this.cursor = cursor;
    }

    static Flux<LogBatch> batches(Disk disk, Path path, long from, boolean follows) {
        Scheduler threads = Schedulers.fromExecutor(disk.executor(), true);
        return Flux.using(
                () -> new LogReading(path, new LogCursor(disk, path, from, follows)),
                reading -> {
                    Flux<LogBatch> present = Flux.generate(reading::next).subscribeOn(threads);
                    return follows ? present.repeatWhen(ends -> ends.delayElements(POLL)) : present;
                },
                reading -> disk.executor().execute(reading::close));
    }

    static Flux<LogBatch> batches(Publisher<Frame> frames, Path name) {
        return Flux.defer(() -> {
            PipedSegment segment = new PipedSegment(name);
            return Flux.from(frames).handle((frame, sink) -> {
                try {
                    LogCursor.Found found = segment.next(frame);
                    if (found != null) {
                        sink.next(new LogBatch(found));
                    }
                } catch (DamageException e) {
                    sink.error(new DssException(String.valueOf(e.getMessage()), e));
                }
            });
        });
    }

    private void next(SynchronousSink<LogBatch> sink) {
        try {
            LogCursor.Found found = read();
            if (found == null) {
                sink.complete();
            } else {
                sink.next(new LogBatch(found));
            }
        } catch (IOException e) {
            sink.error(LogWriter.failure("cannot read", path, e));
        } catch (OutOfMemoryError e) {
            // Thrown, it would end this thread and leave the subscriber waiting.
            sink.error(e);
        }
    }

    private synchronized LogCursor.@Nullable Found read() throws IOException {
        return isClosed ? null : cursor.next();
    }

    private synchronized void close() {
        isClosed = true;
        try {
            cursor.close();
        } catch (IOException e) {
            Logs.warn("A log's reader could not close its file", e);
        }
    }
}
