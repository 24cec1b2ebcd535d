package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.log.Commit;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.log.LogCursor;
import org.dssflux.transport.log.LogWriter;
import org.dssflux.transport.log.Retention;
import org.dssflux.transport.log.ValueBlock;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Values on disk, in order and under checksums, with the positions of the feeds that brought them. It has one writer, which
 * is an instance of this class, and any number of readers in any process, which need none. Writes that wait at the same time
 * share one sync. Thread-safe.
 *
 * <p>Every failure is a {@link DssException} that names the file. A write that fails leaves the log readable, and later ones
 * are tried afresh.
 */
@CheckReturnValue
public final class Log implements GracefulCloseable {
    /** As an offset, stands for the first value that a log still has. */
    public static final long EARLIEST = LogCursor.EARLIEST;

    private final LogWriter writer;
    private final Disk disk;
    private final Disposable ageing;
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private volatile boolean isClosing;

    private Log(Path path, boolean isDirectory, LogOptions options) {
        Retention retention = options.retention();
        this.disk = options.disk;
        this.writer = LogWriter.open(disk, path, isDirectory, retention, options.warnings);
        if (writer.summary().note().size() > 0) {
            writer.closeNow();
            throw new DssException(Text.printable(path + " is a spool, which would send whatever is stored in it"));
        }
        // Each commit applies the limits, and an idle log has none.
        long period = retention.segmentMillis();
        this.ageing = retention.maxAgeMillis() == Long.MAX_VALUE
                ? Disposables.disposed()
                : Schedulers.parallel()
                        .schedulePeriodically(
                                () -> change(commit -> {}).onErrorComplete().subscribe(),
                                period,
                                period,
                                TimeUnit.MILLISECONDS);
    }

    /** Returns {@link #open(Path, LogOptions)} with the defaults, which delete nothing. */
    public static Log open(Path directory) {
        return open(directory, LogOptions.defaults());
    }

    /**
     * Opens the log in a directory for writing, and creates it if need be. It blocks while it reads the last segment.
     *
     * @throws DssException if another writer has it open, it is a spool, or synced bytes of that segment are damaged
     */
    public static Log open(Path directory, LogOptions options) {
        return new Log(directory, true, options);
    }

    /**
     * As {@link #open(Path, LogOptions)}, for a log that is a single file. A file of bare frames becomes a log, and keeps them.
     * Any other file is refused, and left as it is.
     */
    public static Log openFile(Path file, LogOptions options) {
        return new Log(file, false, options);
    }

    /**
     * Emits the values on a topic's tag that a log, or one of its segments, has now. That includes any whose sync is under
     * way. It reads on a thread of its own, where the subscriber may block, and fails at damage, after the values before it.
     * It also fails if it finds values, and all are of other topics.
     */
    public static <T> Flux<T> read(Path path, Topic<T> topic) {
        return values(readBatches(path, EARLIEST), topic);
    }

    /**
     * As {@link #read}, and goes on for ever with the values that are added. It emits only what has been synced, and fails if
     * segments are deleted before it has read them.
     */
    public static <T> Flux<T> follow(Path path, Topic<T> topic) {
        return values(followBatches(path, EARLIEST), topic);
    }

    /**
     * As {@link #read}, for the batches of every topic, from the one that holds the value at an offset. It fails if the offset
     * lies before the log's start or after its end.
     */
    public static Flux<LogBatch> readBatches(Path path, long offset) {
        return LogReading.batches(Disk.system(), path, offset, false);
    }

    /**
     * Emits the batches of segments that come as frames, such as from a pipe or an archive. A wrong checksum is an error, also in
     * what was never synced.
     *
     * @param name what errors call the source
     */
    public static Flux<LogBatch> readBatches(Publisher<Frame> segments, Path name) {
        return LogReading.batches(segments, name);
    }

    /** As {@link #follow}, for the batches of every topic, from an offset as {@link #readBatches(Path, long)} takes it. */
    public static Flux<LogBatch> followBatches(Path path, long offset) {
        return LogReading.batches(Disk.system(), path, offset, true);
    }

    static <T> Flux<T> values(Flux<LogBatch> batches, Topic<T> topic) {
        return Flux.defer(() -> {
            BlockUnpacker<T> unpacker = new BlockUnpacker<>(topic);
            AtomicReference<@Nullable String> other = new AtomicReference<>();
            return batches.concatMap(
                            batch -> {
                                List<T> values = batch.values(unpacker);
                                if (values.isEmpty() && other.get() == null) {
                                    other.set(batch.topicOtherThan(topic.tag()));
                                }
                                return Flux.fromIterable(values);
                            },
                            0)
                    .switchIfEmpty(Mono.defer(() -> other.get() == null
                            ? Mono.empty()
                            : Mono.error(new DssException(
                                    "expected " + topic + ", found only others, such as " + other.get()))));
        });
    }

    /**
     * Appends values that belong to no feed, and completes once they are synced. They are packed by the thread that
     * subscribes, and follow those of every earlier subscription. Cancelling does not take them back.
     */
    public <T> Mono<Void> append(Topic<T> topic, List<? extends T> values) {
        return Mono.defer(() -> {
                    List<ValueBlock> blocks = BlockPacker.pack(topic, values, 0, disk.millis());
                    return change(commit -> commit.append(blocks));
                })
                .publishOn(Schedulers.parallel());
    }

    /** Returns this log as a store. The feeds of several topics can share it. */
    public <T> FeedStore<T> store() {
        return new LogStore<>(this);
    }

    /** Emits each feed that has a position here, for example to {@linkplain FeedStore#retire retire} those that are long idle. */
    public Flux<FeedPosition> positions() {
        return commit(Commit::feeds)
                .publishOn(Schedulers.parallel())
                .flatMapIterable(feeds -> feeds.entrySet())
                .map(feed -> new FeedPosition(
                        FeedId.parse(feed.getKey()),
                        feed.getValue().position(),
                        Instant.ofEpochMilli(feed.getValue().millis())));
    }

    UUID id() {
        return writer.summary().id();
    }

    /** Emits on the disk's thread. */
    <R> Mono<R> commit(Function<Commit, R> action) {
        return Mono.fromFuture(() -> writer.submit(action), true);
    }

    Mono<Void> change(Consumer<Commit> action) {
        return commit(commit -> {
                    action.accept(commit);
                    return true;
                })
                .then();
    }

    /** Finishes the writes that wait, however long the disk takes, and lets another writer open the log. */
    @Override
    public Mono<Void> shutdown() {
        return Mono.defer(() -> {
            dispose();
            return onClose();
        });
    }

    /** As {@link #shutdown()}, without waiting. */
    @Override
    public void dispose() {
        isClosing = true;
        ageing.dispose();
        Mono.fromFuture(writer.close()).subscribe(null, closed::tryEmitError, closed::tryEmitEmpty);
    }

    @Override
    public boolean isDisposed() {
        return isClosing;
    }

    @Override
    public Mono<Void> onClose() {
        return closed.asMono();
    }
}
