package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.Objects;
import org.dssflux.codec.frame.Topic;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * A feed whose values wait on disk, so that it takes them while the receiver is away and survives a power cut. Any number of
 * threads may write at once, and share their syncs. It runs until it is closed.
 *
 * <p>If the disk fails, so do all writes under way. Their values are not sent, unless a crash follows before the disk has
 * recovered. Later writes are tried afresh.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class Spool<T> extends Feed {
    private final SpoolBacklog<T> backlog;

    Spool(Topic<T> topic, SpoolBacklog<T> backlog) {
        super(topic, backlog);
        this.backlog = backlog;
    }

    /**
     * Takes a value, and completes once it is on disk. Values keep the order in which they were subscribed to, and cancelling
     * does not take one back. It fails with {@code FULL} if the policy drops it, or a million others wait for room.
     */
    public Mono<Void> add(T value) {
        Objects.requireNonNull(value, "value");
        return Mono.create(sink -> backlog.intake.add(value, backlog.whenSynced(sink)));
    }

    /**
     * Takes a source's values, and completes once all are on disk. Each is sent as soon as it is, so the source may be endless.
     * It is subscribed to on a thread where it may block. Its error comes back once the values before it are on disk.
     */
    public Mono<Void> write(Publisher<? extends T> values) {
        Objects.requireNonNull(values, "values");
        return Mono.create(sink ->
                sink.onCancel(backlog.intake.pull(values, Context.of(sink.contextView()), backlog.whenSynced(sink))));
    }

    /** Completes once every value that it has taken so far, in this run or an earlier one, is confirmed or dropped. */
    public Mono<Void> drained() {
        return sender.drained();
    }
}
