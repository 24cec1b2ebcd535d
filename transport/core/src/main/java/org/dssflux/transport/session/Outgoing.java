package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.dssflux.codec.DssException;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The sending end of a stream: a source of chunks that the session's writer polls, one chunk at a time. The
 * source signals on any thread; everything else happens on the strand.
 */
public final class Outgoing {
    /** The failure of an {@link Overflow.Policy#FAIL} bound. */
    static final class OverflowException extends DssException {
        private static final long serialVersionUID = 1L;

        OverflowException(int bound) {
            super("the source was more than " + bound + " values ahead of the receiver");
        }
    }

    final Topic<?> topic;
    private final Counters.OfTag counters;
    private final Wakeup changed;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final AtomicReference<@Nullable ByteBuf> arrived = new AtomicReference<>();
    private final AtomicReference<@Nullable Subscription> subscription = new AtomicReference<>();
    private Flux<ByteBuf> chunks = Flux.empty();
    private volatile boolean done;
    private volatile boolean cancelled;
    private volatile @Nullable Throwable error;
    private boolean asked;
    private boolean stalled;
    private long counted;
    private volatile long taken;

    private Outgoing(Session session, Topic<?> topic) {
        this.topic = topic;
        this.counters = session.counters.of(topic.tag());
        this.changed = new Wakeup(session.strand);
    }

    /** Returns the sending end for values. */
    public static <T> Outgoing of(
            Session session, Topic<T> topic, Publisher<? extends T> source, @Nullable Overflow overflow) {
        Outgoing outgoing = new Outgoing(session, topic);
        Flux<T> values = overflow == null ? Flux.from(source) : outgoing.bounded(Guard.around(source), overflow);
        // Only frames get a map. Most sources end in one, and the JIT cannot inline two in a row.
        outgoing.chunks = (topic.schema().equals("*") ? values.map(session::addressed) : values)
                .doOnNext(value -> outgoing.sent.setRelease(outgoing.sent.getPlain() + 1))
                .transform(DssFlux.encode(topic, session.frameOptions()));
        return outgoing;
    }

    /** Returns the sending end for messages that {@link Session#pack} has packed. */
    public static Outgoing ofPacked(Session session, Topic<?> topic, List<byte[]> messages) {
        Outgoing outgoing = new Outgoing(session, topic);
        outgoing.chunks = Flux.fromIterable(messages).map(message -> {
            outgoing.sent.incrementAndGet();
            return Unpooled.wrappedBuffer(message);
        });
        return outgoing;
    }

    /** Returns a sending end with no values, which ends as {@code work} does. */
    static Outgoing after(Session session, Topic<?> topic, Flux<?> work) {
        Outgoing outgoing = new Outgoing(session, topic);
        outgoing.chunks = work.thenMany(Flux.empty());
        return outgoing;
    }

    private <T> Flux<T> bounded(Flux<T> source, Overflow overflow) {
        BufferOverflowStrategy strategy = switch (overflow.policy()) {
            case FAIL -> BufferOverflowStrategy.ERROR;
            case DROP_OLDEST -> BufferOverflowStrategy.DROP_OLDEST;
            case DROP_NEWEST -> BufferOverflowStrategy.DROP_LATEST;
        };
        return source.onBackpressureBuffer(
                        overflow.bound(),
                        value -> {
                            dropped.incrementAndGet();
                            counters.dropped.incrementAndGet();
                            changed.request();
                        },
                        strategy)
                .onErrorMap(
                        e -> Exceptions.isOverflow(e) && dropped.get() > 0,
                        e -> new OverflowException(overflow.bound()));
    }

    /** Subscribes to the source. {@code listener} runs on the strand when there is a chunk, an end or a drop. */
    void start(ContextView context, Runnable listener) {
        changed.setAction(listener);
        Guard.around(chunks).subscribe(new ChunkSubscriber(Context.of(context)));
    }

    /** Returns a chunk for the caller to release, if the source has one ready. */
    @Nullable
    ByteBuf poll() {
        Subscription source = subscription.get();
        if (!asked && source != null && !done && !cancelled) {
            asked = true;
            source.request(1);
        }
        ByteBuf chunk = arrived.getAndSet(null);
        if (chunk != null) {
            asked = false;
            long total = sent.get();
            counters.bytesSent.addAndGet(chunk.readableBytes());
            counters.valuesSent.addAndGet(total - counted);
            counted = total;
        }
        return chunk;
    }

    /** Tells whether the source has ended and its last chunk was polled. */
    boolean isDrained() {
        return done && arrived.get() == null;
    }

    @Nullable
    Throwable error() {
        return error;
    }

    /** Returns how many of the bytes the receiver's handler has had, once the result is known. */
    public long taken() {
        return taken;
    }

    void setTaken(long bytes) {
        taken = bytes;
    }

    long dropped() {
        return dropped.get();
    }

    Progress progress(long delivered, long confirmed) {
        return new Progress(sent.get(), delivered, confirmed, dropped.get());
    }

    /** Returns the source's own error as its user should see it. */
    static Throwable forSender(Throwable error, Progress progress) {
        return error instanceof OverflowException
                ? Faults.failure(StreamException.Reason.OVERFLOW, String.valueOf(error.getMessage()), true, progress)
                : error;
    }

    void setStalled(boolean waiting) {
        if (stalled != waiting) {
            stalled = waiting;
            counters.setStalled(waiting);
        }
    }

    /** Ends with an error that the source threw instead of signalling it. */
    void fail(Throwable thrown) {
        if (done) {
            Logs.warn("A handler failed after its call had ended", thrown);
            return;
        }
        cancel();
        error = thrown;
        done = true;
        changed.request();
    }

    void cancel() {
        cancelled = true;
        setStalled(false);
        Subscription source = subscription.getAndSet(null);
        if (source != null && !done) {
            source.cancel();
        }
        ReferenceCountUtil.release(arrived.getAndSet(null));
    }

    private final class ChunkSubscriber implements CoreSubscriber<ByteBuf> {
        private final Context context;

        ChunkSubscriber(Context context) {
            this.context = context;
        }

        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        public void onSubscribe(Subscription source) {
            subscription.set(source);
            if (cancelled) {
                source.cancel();
            }
            changed.request();
        }

        @Override
        public void onNext(ByteBuf chunk) {
            arrived.set(chunk);
            if (cancelled) {
                ReferenceCountUtil.release(arrived.getAndSet(null));
            }
            changed.request();
        }

        @Override
        public void onError(Throwable failure) {
            error = failure;
            onComplete();
        }

        @Override
        public void onComplete() {
            done = true;
            changed.request();
        }
    }
}
