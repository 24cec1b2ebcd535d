package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.log.Retention;
import org.dssflux.transport.session.Logs;
import reactor.util.Loggers;

/** How a log rotates, and how much it keeps. A log of one file does neither. Immutable: start from {@link #defaults()}. */
@CheckReturnValue
public final class LogOptions {
    private static final LogOptions DEFAULTS = new LogOptions(
            Disk.system(),
            64L * 1024 * 1024,
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            message -> Loggers.getLogger(Log.class).warn("{}", message));

    final Disk disk;
    final Consumer<String> warnings;
    private final long segmentBytes;
    private final long maxBytes;
    private final long maxAgeMillis;

    private LogOptions(Disk disk, long segmentBytes, long maxBytes, long maxAgeMillis, Consumer<String> warnings) {
        this.disk = disk;
        this.segmentBytes = segmentBytes;
        this.maxBytes = maxBytes;
        this.maxAgeMillis = maxAgeMillis;
        this.warnings = warnings;
    }

    /** Returns segments of 64 MiB, of which none is ever deleted. */
    public static LogOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the size at which a segment ends. With a limit on the log's size, it is at most an eighth of that. */
    public LogOptions withSegmentBytes(long bytes) {
        return new LogOptions(disk, positive(bytes), maxBytes, maxAgeMillis, warnings);
    }

    /** Deletes the oldest segments while the log takes more than this, whether or not anybody has read them. */
    public LogOptions withMaxBytes(long bytes) {
        return new LogOptions(disk, segmentBytes, positive(bytes), maxAgeMillis, warnings);
    }

    /** Deletes a segment once its last value has been stored for this long, whether or not anybody has read it. */
    public LogOptions withMaxAge(Duration age) {
        return new LogOptions(disk, segmentBytes, maxBytes, positive(TimeUnit.MILLISECONDS.convert(age)), warnings);
    }

    /** Sets who is told, in place of the logger, of a torn end that is moved aside and of segments that cannot be made or deleted. */
    public LogOptions withWarnings(Consumer<String> listener) {
        Objects.requireNonNull(listener, "listener");
        return new LogOptions(disk, segmentBytes, maxBytes, maxAgeMillis, message -> {
            try {
                listener.accept(message);
            } catch (Throwable thrown) {
                Logs.warn("A log's listener failed on this warning: " + Text.printable(message), thrown);
            }
        });
    }

    LogOptions withDisk(Disk other) {
        return new LogOptions(other, segmentBytes, maxBytes, maxAgeMillis, warnings);
    }

    Retention retention() {
        return new Retention(segmentBytes, maxBytes, maxAgeMillis);
    }

    private static long positive(long limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("a log's limits must be above 0, but one is " + limit);
        }
        return limit;
    }
}
