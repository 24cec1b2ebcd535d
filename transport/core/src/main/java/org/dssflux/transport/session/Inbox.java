package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.Progress;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;

/**
 * The receiving end of a stream: bytes wait here, and are decoded only as the subscriber asks. The session appends
 * on its strand; decoding and all signals to the subscriber happen one at a time on the delivery executor.
 */
public final class Inbox<T> extends Inbound<T> implements Subscription {
    final Budget.Account account;
    final Session session;
    private final Counters.OfTag counters;
    private final ByteQueue queue;
    private final AtomicInteger work = new AtomicInteger();
    private final AtomicLong requested = new AtomicLong();
    private final AtomicLong delivered = new AtomicLong();
    private final AtomicLong confirmed = new AtomicLong();
    private final AtomicBoolean subscribed = new AtomicBoolean();
    private final AtomicReference<@Nullable Supplier<Throwable>> aborted = new AtomicReference<>();
    private final Wakeup changed;
    private final LargeMessage large;
    private volatile @Nullable CoreSubscriber<? super T> actual;
    private volatile Consumer<Throwable> onLateFault =
            fault -> Logs.warn("A subscriber failed on its last signal", fault);
    private volatile boolean cancelled;
    private volatile boolean ended;
    private volatile @Nullable Throwable endError;
    private volatile long dropped;
    private volatile long consumed;
    private volatile boolean settled;
    private volatile boolean readToEnd;
    private volatile @Nullable Throwable ownFailure;
    private final AtomicLong taken = new AtomicLong();

    // Only the drain touches these.
    private @Nullable Unpacker<T> unpacker;
    private ByteBuf piece = Unpooled.EMPTY_BUFFER;
    private @Nullable T ahead;
    private boolean waitsForBudget;
    private boolean signalled;
    private long counted;

    /** Where the last value that was decoded ends. */
    private long readTo;

    Inbox(Session session, Topic<T> topic, Budget.Account account) {
        this.session = session;
        this.account = account;
        this.counters = session.counters.of(topic.tag());
        this.queue = new ByteQueue(session.counters.bytesHeld);
        this.unpacker = new Unpacker<>(topic, session.frameOptions());
        this.changed = new Wakeup(session.strand);
        this.large = new LargeMessage(session, this);
    }

    /** Sets what runs on the strand after bytes were consumed, values confirmed, or the inbox has settled. */
    void onChange(Runnable listener) {
        changed.setAction(listener);
    }

    /** Sets what runs on the strand if the subscriber throws from its last signal, when it can be told no more. */
    void onLateFault(Consumer<Throwable> listener) {
        onLateFault = listener;
    }

    /** Consumes a borrowed buffer. */
    void append(ByteBuf bytes) {
        counters.bytesReceived.addAndGet(bytes.readableBytes());
        queue.append(bytes);
        if (settled) {
            queue.clear();
        } else {
            wake();
        }
    }

    /** No more bytes will come: the whole values are delivered, and then the error or completion. */
    void end(@Nullable Throwable error) {
        if (!ended) {
            endError = error == null ? null : own(error);
            ended = true;
            wake();
        }
    }

    /** Fails without delivering what waits. The error is made only if somebody is there to hear it. */
    void abort(Supplier<Throwable> error) {
        if (!settled && aborted.compareAndSet(null, () -> own(error.get()))) {
            wake();
        }
    }

    private <E extends Throwable> E own(E failure) {
        ownFailure = failure;
        return failure;
    }

    void setDropped(long count) {
        if (count > dropped) {
            counters.dropped.addAndGet(count - dropped);
            dropped = count;
        }
    }

    int buffered() {
        return queue.size();
    }

    long consumed() {
        return consumed;
    }

    Progress progress() {
        // Confirmed is read first, so that it never seems ahead.
        long stored = confirmed.get();
        return new Progress(0, delivered.get(), stored, dropped);
    }

    /** Tells whether no more values will be delivered. */
    boolean isSettled() {
        return settled;
    }

    /** Tells whether it has settled before the sender's end. */
    boolean isStopped() {
        return settled && !readToEnd;
    }

    /** Returns the bytes that the delivered values span. */
    long taken() {
        return taken.get();
    }

    /** Tells whether this is the stream's own failure, as opposed to one of users' code. */
    @SuppressWarnings("ReferenceEquality") // A handler's own error may well look the same.
    boolean failedWith(Throwable error) {
        return error == ownFailure;
    }

    @Override
    public long dropped() {
        return dropped;
    }

    @Override
    public void confirm(long count) {
        confirmed.updateAndGet(before -> {
            if (count < 0 || count > delivered.get() - before) {
                throw new IllegalArgumentException("cannot confirm " + count + " more values: " + delivered
                        + " were delivered and " + before + " confirmed");
            }
            return before + count;
        });
        changed.request();
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        if (subscribed.getAndSet(true)) {
            Operators.error(
                    subscriber, new IllegalStateException("a stream takes one subscriber; use share() or publish()"));
            return;
        }
        try {
            subscriber.onSubscribe(this);
        } catch (Throwable thrown) {
            aborted.set(() -> thrown);
        }
        actual = subscriber;
        wake();
    }

    @Override
    public void request(long count) {
        if (Operators.validate(count)) {
            requested.accumulateAndGet(count, Operators::addCap);
            wake();
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        if (!settled) {
            wake();
        }
    }

    void wake() {
        if (work.getAndIncrement() != 0) {
            return;
        }
        session.deliver(this::drain, rejected -> {
            aborted.compareAndSet(null, () -> rejected);
            drain();
        });
    }

    private void drain() {
        int missed = 1;
        do {
            try {
                advance();
            } catch (Throwable fault) {
                // Bad bytes, or a subscriber that threw: either way this stream is over, and only this one.
                aborted.set(() -> fault);
                advance();
            }
            counters.valuesReceived.addAndGet(delivered.get() - counted);
            counted = delivered.get();
            missed = work.addAndGet(-missed);
        } while (missed != 0);
    }

    private void advance() {
        CoreSubscriber<? super T> subscriber = actual;
        while (!signalled) {
            Supplier<Throwable> error = aborted.get();
            if (cancelled || error != null) {
                settle();
                if (subscriber != null && error != null && !cancelled) {
                    signal(subscriber, error.get());
                }
                changed.request();
                return;
            }
            if (subscriber == null || !deliverOne(subscriber)) {
                return;
            }
        }
    }

    private boolean deliverOne(CoreSubscriber<? super T> subscriber) {
        boolean last = ended;
        long count = delivered.getPlain();
        boolean demand = count < requested.get();
        // Without demand it reads ahead only to see whether the end has come.
        T value = ahead != null ? ahead : demand || last ? read(demand) : null;
        if (value == null) {
            if (last && !waitsForBudget) {
                finish(subscriber);
            }
            return false;
        }
        if (!demand) {
            ahead = value;
            return false;
        }
        ahead = null;
        delivered.setRelease(count + 1);
        taken.setRelease(readTo);
        subscriber.onNext(value);
        return true;
    }

    private @Nullable T read(boolean demand) {
        Unpacker<T> machine = Objects.requireNonNull(unpacker);
        waitsForBudget = false;
        while (true) {
            T value;
            try {
                value = machine.next(piece);
            } catch (DssFormatException badBytes) {
                throw own(badBytes);
            }
            if (value != null) {
                readTo = consumed + piece.readerIndex() - machine.held();
                large.end();
                return value;
            }
            if (piece.writerIndex() > 0) {
                queue.skip(piece.writerIndex());
                consumed = consumed() + piece.writerIndex();
                piece = Unpooled.EMPTY_BUFFER;
                changed.request();
            }
            if (queue.size() == 0) {
                return null;
            }
            if (machine.held() > LargeMessage.FREE_BYTES) {
                waitsForBudget = !demand || !large.mayHold(machine.held());
                if (waitsForBudget) {
                    return null;
                }
            }
            piece = queue.peek();
        }
    }

    private void finish(CoreSubscriber<? super T> subscriber) {
        if (endError == null) {
            try {
                Objects.requireNonNull(unpacker).finish();
            } catch (DssFormatException cutShort) {
                throw own(cutShort);
            }
            taken.set(consumed);
        }
        readToEnd = true;
        settle();
        signal(subscriber, endError);
        changed.request();
    }

    private void settle() {
        if (unpacker != null) {

            unpacker = null;
            ahead = null;
            piece = Unpooled.EMPTY_BUFFER;
            settled = true;
            queue.clear();
            account.close();
        }
    }

    private void signal(CoreSubscriber<? super T> subscriber, @Nullable Throwable error) {
        signalled = true;
        try {
            if (error == null) {
                subscriber.onComplete();
            } else {
                subscriber.onError(error);
            }
        } catch (Throwable fault) {
            // Reactor lets the errors that it deems fatal, such as a missing class, through its operators.
            session.strand.execute(() -> onLateFault.accept(fault));
        }
    }
}
