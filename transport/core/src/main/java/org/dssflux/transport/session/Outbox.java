package org.dssflux.transport.session;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.Progress;
import org.dssflux.transport.link.Strand;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The sending end of a stream: it asks its source for one value at a time, while the writer wants bytes and the budget
 * has room, and packs them into a queue. The source signals on any thread; the writer's methods run on the strand.
 */
final class Outbox<T> implements CoreSubscriber<T>, Turns.Work {
    private enum Room {
        ENOUGH,
        ASKED,
        LACKING
    }

    final Topic<T> topic;
    final ByteQueue queue;
    private final Session session;
    private final Counters.OfTag counters;
    private final Turns turns;
    private final Wakeup changed;
    private final Wakeup flush;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final AtomicReference<@Nullable T> arrived = new AtomicReference<>();
    private final AtomicReference<@Nullable Subscription> subscription = new AtomicReference<>();
    private final AtomicReference<@Nullable Throwable> error = new AtomicReference<>();
    private volatile Context context = Context.empty();

    /** The offset up to which the writer would take bytes. */
    private volatile long wanted;

    private volatile boolean flushDue;
    private volatile Room room = Room.ENOUGH;
    private volatile BooleanSupplier receiverWaits = () -> true;
    private volatile boolean sourceDone;
    private volatile boolean cancelled;
    private volatile boolean started;
    private volatile boolean ended;
    private boolean stalled;

    // Once it has been started, only the thread whose turn it is touches these.
    private @Nullable Chunks<T> chunks;
    private @Nullable Publisher<? extends T> unsubscribed;
    private @Nullable Admission admission;

    private boolean asked;
    private long reported;

    /** That thread while it is inside the source's {@code request}. No other thread can see itself here. */
    private @Nullable Thread pulling;

    Outbox(Session session, Topic<T> topic, Account account) {
        this.session = session;
        this.topic = topic;
        this.counters = session.counters.of(topic.tag());
        this.queue = new ByteQueue(account, session.counters.bytesHeld);
        this.turns = new Turns(session, null, this);
        this.changed = new Wakeup(session.strand, Strand.Lane.CONTROL);
        this.flush = new Wakeup(session.strand, Strand.Lane.QUICK);
        this.chunks = new Chunks<>(new Packer<>(topic, session.frameOptions), queue, account, counters, turns::wake);
        flush.setAction(() -> {
            flushDue = true;
            turns.wakeHere();
        });
    }

    /** Sets what runs on the strand when it has started, and when there are bytes, an end or a drop. */
    void onChange(Runnable listener) {
        changed.setAction(listener);
    }

    /** Starts with a caller's values. */
    void start(Publisher<? extends T> values, @Nullable Overflow overflow, ContextView callers) {
        context = Context.of(callers);
        unsubscribed = overflow == null ? values : Overflows.bounded(values, overflow, this::onDropped);
        turns.wake();
    }

    /** Starts with messages that are packed and paid for already. */
    @SuppressWarnings("ByteBufferBackingArray") // A letter's frame starts at index 0 of its array.
    void start(List<ByteBuffer> frames) {
        frames.forEach(frame -> queue.append(ByteQueue.Segment.of(frame.array()), frame.limit(), null));
        counters.bytesSent.addAndGet(queue.end());
        counters.valuesSent.addAndGet(frames.size());
        sent.set(frames.size());
        chunks = null;
        started = true;
        sourceDone = true;
        ended = true;
        changed.request();
    }

    /** Starts with a handler's replies. An admission holds the subscription back until the first has room. */
    void startReplies(Publisher<? extends T> replies, @Nullable Admission gate, Context handlers) {
        context = handlers;
        unsubscribed = replies;
        admission = gate;
        if (gate != null) {
            gate.onChange(turns::wake);
        }
        if (session.environment.handlers != null) {
            turns.spanVisits();
        }
        turns.wake();
    }

    /** Lets it pack until the queue reaches this offset. */
    void want(long offset) {
        long before = wanted;
        wanted = offset;
        if (offset > before && offset > queue.end() && started && !ended) {
            turns.wake();
        }
    }

    /** Lets go of the bytes before an offset. A stream that has caught up has a better right to memory, so it asks again. */
    void onConsumed(long offset) {
        queue.skipTo(offset);
        if (queue.size() < Use.SMALL_BYTES) {
            askForRoomAgain();
        }
    }

    /** Sets what tells whether the receiver is known to wait for the next value. That gives the best right to memory. */
    void setReceiverWaits(BooleanSupplier evidence) {
        receiverWaits = evidence;
    }

    void askForRoomAgain() {
        if (room != Room.ENOUGH) {
            turns.wake();
        }
    }

    boolean lacksRoom() {
        return room == Room.LACKING;
    }

    /** Tells whether the source has been subscribed to. */
    boolean isStarted() {
        return started;
    }

    /** Tells whether the source has ended by itself, and all that it gave is in the queue. */
    boolean isEnded() {
        return ended;
    }

    /** Returns the error that it has ended with. */
    @Nullable
    Throwable error() {
        return ended ? error.get() : null;
    }

    long dropped() {
        return dropped.get();
    }

    Progress progress(long delivered, long confirmed) {
        return new Progress(sent.get(), delivered, confirmed, dropped.get());
    }

    void setStalled(boolean waiting) {
        if (stalled != waiting) {
            stalled = waiting;
            counters.setStalled(waiting);
        }
    }

    /** Takes nothing more from the source. What is in the queue stays. */
    void cancel() {
        setStalled(false);
        if (!cancelled) {
            cancelled = true;
            cancelSource();
            if (!ended) {
                turns.wake();
            }
        }
    }

    /** Ends with an error that users' code threw instead of signalling it. */
    void fail(Throwable thrown) {
        if (ended || cancelled || !error.compareAndSet(null, thrown)) {
            Logs.warn("A handler or source of " + topic + " failed after its stream had ended", thrown);
            return;
        }
        cancelSource();
        sourceDone = true;
        turns.wake();
    }

    private void cancelSource() {
        Subscription source = subscription.getAndSet(Operators.cancelledSubscription());
        if (source != null && !sourceDone) {
            Guard.cancel(source);
        }
    }

    private void onDropped() {
        dropped.incrementAndGet();
        counters.dropped.incrementAndGet();
        changed.request();
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription source) {
        if (subscription.compareAndSet(null, source)) {
            turns.wakeHere();
        } else {
            Guard.cancel(source);
        }
    }

    @Override
    public void onNext(T value) {
        if (pulling == Thread.currentThread() && asked && arrived.get() == null) {
            onAnswer(value);
        } else if (!sourceDone && arrived.compareAndSet(null, value)) {
            turns.wakeHere();
        } else {
            Operators.onDiscard(value, context);
            if (!sourceDone && !cancelled) {
                fail(Exceptions.failWithOverflow("the source sent more than was requested"));
            }
        }
    }

    /** Packs inside the source's {@code request} and asks again there, so that a synchronous source stays in its own loop. */
    private void onAnswer(T value) {
        Chunks<T> target = Objects.requireNonNull(chunks);
        if (!pack(target, value)) {
            arrived.set(value);
        } else if (!turns.isOver() && target.isOpen(0) && !cancelled) {
            asked = true;
            Objects.requireNonNull(subscription.get()).request(1);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!sourceDone) {
            error.compareAndSet(null, failure);
        }
        onComplete();
    }

    @Override
    public void onComplete() {
        sourceDone = true;
        turns.wakeHere();
    }

    @Override
    public void advance() {
        Chunks<T> target = chunks;
        boolean hasRoom = true;
        if (target != null) {
            try {
                hasRoom = subscribeIfAdmitted(target) && fill(target);
            } catch (Throwable thrown) {
                pulling = null;
                fail(thrown);
            }
        }
        if (target == null || cancelled || (sourceDone && arrived.get() == null)) {
            finish();
        } else if (hasRoom) {
            pause(target);
        }
        if (queue.end() != reported) {
            reported = queue.end();
            changed.request();
        }
    }

    private boolean subscribeIfAdmitted(Chunks<T> target) {
        Publisher<? extends T> source = unsubscribed;
        if (source == null || cancelled) {
            return true;
        }
        if (admission != null) {
            if (!open(target, admission.expectedBytes())) {
                admission.onWaiting();
                return false;
            }
            admission.onStarted();
        }
        unsubscribed = null;
        started = true;
        changed.request();
        Flux.<T>from(source).subscribe(this);
        return true;
    }

    /** Returns false if it has stopped to wait for room. */
    private boolean fill(Chunks<T> target) {
        while (!cancelled && !turns.hasEnded()) {
            T value = arrived.get();
            Subscription source = subscription.get();
            if (value == null && (asked || sourceDone || source == null || queue.end() >= wanted)) {
                return true;
            }
            // A value that is here is measured by packing it, so a forecast is only for one that is not.
            long forecast = value == null && admission != null ? admission.expectedBytes() : 0;
            if (!open(target, Math.max(target.lastValueBytes(), forecast))) {
                return false;
            }
            if (value == null) {
                asked = true;
                pulling = Thread.currentThread();
                Objects.requireNonNull(source).request(1);
                pulling = null;
            } else if (pack(target, value)) {
                arrived.set(null);
                turns.onPushed();
            }
        }
        return true;
    }

    private boolean open(Chunks<T> target, long expectedBytes) {
        if (target.isOpen(expectedBytes)) {
            return true;
        }
        // Set first, so that bytes which are consumed just after the refusal bring another turn.
        room = room == Room.ENOUGH ? Room.ASKED : room;
        boolean yields =
                !started && expectedBytes > Use.SMALL_BYTES && admission != null && admission.yieldsToRunning();
        if (target.open(expectedBytes, yields ? Use.AHEAD : receiverWaits.getAsBoolean() ? Use.AWAITED : Use.SENDING)) {
            room = Room.ENOUGH;
            return true;
        }
        if (room != Room.LACKING) {
            room = Room.LACKING;
            changed.request();
        }
        return false;
    }

    /** Returns false if the value must be kept until there is room for it. */
    private boolean pack(Chunks<T> target, T value) {
        boolean added;
        try {
            added = target.add(session.addressed(value));
        } catch (Throwable unpackable) {
            Operators.onDiscard(value, context);
            target.close();
            error.set(null);
            fail(unpackable);
            return true;
        }
        if (admission != null && !admission.onReply(target.lastValueBytes(), added)) {
            Operators.onDiscard(value, context);
            fail(new Faults.NoRoom(session.environment.describeNoRoom("the handler's reply")));
            return true;
        }
        if (added) {
            asked = false;
            sent.setRelease(sent.getPlain() + 1);
            endAdmission(target.lastValueBytes());
        }
        return added;
    }

    /** A source on another thread seems to have nothing ready after each value, so its chunk stays open until the strand comes by. */
    private void pause(Chunks<T> target) {
        if (admission != null && admission.keepsRoom()) {
            return;
        }
        if (flushDue || target.isEmpty() || turns.isScheduled()) {
            flushDue = false;
            target.close();
            target.rest();
        } else {
            flush.request();
        }
    }

    private void finish() {
        Operators.onDiscard(arrived.getAndSet(null), context);
        Chunks<T> target = chunks;
        if (target != null) {
            chunks = null;
            unsubscribed = null;
            // A finished source often still holds its last value.
            cancelSource();
            target.close();
            target.rest();
            endAdmission(target.lastValueBytes());
            ended = sourceDone && !cancelled;
            changed.request();
        }
    }

    private void endAdmission(long replyBytes) {
        Admission gate = admission;
        if (gate != null) {
            admission = null;
            gate.end(replyBytes);
        }
    }
}
