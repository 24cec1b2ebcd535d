package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerMetrics;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Loop;
import org.dssflux.transport.link.Strand;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.util.Logger;
import reactor.util.Loggers;

/** What a peer is underneath, whichever protocol it speaks. Its state belongs to its strand. */
public abstract class Session {
    static final Logger LOG = Loggers.getLogger(Session.class);

    private static final int MAX_POSTPONEMENTS = 4;

    final Environment environment;
    final Strand strand = new Strand();
    final Counters counters;
    final Ends ends;
    private final FrameOptions frameOptions;
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private final Wakeup writer = new Wakeup(strand);
    private volatile Loop loop;
    private IntFunction<@Nullable Route<?, ?>> routes = tag -> null;
    private Disposable closeDeadline = Disposables.disposed();
    private boolean yielding;
    private int postponed;
    private volatile boolean closing;
    private volatile @Nullable PeerException endedBy;

    Session(Environment environment, Ends ends, Loop loop) {
        this.environment = environment;
        this.ends = ends;
        this.loop = loop;
        this.counters = new Counters(environment::nanos);
        FrameOptions options = FrameOptions.defaults()
                .withNames(ends.local(), ends.remote())
                .withNameOrder(ends.nameOrder())
                .withMaxFrameBytes(environment.limits().maxFrameBytes())
                .withAllocator(environment.allocator());
        this.frameOptions = ends.speaksStreams() ? options.withFramesSplit() : options;
        strand.moveTo(loop);
    }

    /** Takes over the first link. It is called once, and then {@link #start} may be. */
    abstract void begin();

    abstract void open(Call call);

    /** Writes what is due, as far as the link takes it. */
    abstract void write();

    /** Goes on with a close if nothing is in flight any more. */
    abstract void closeIfIdle();

    /** Ends at once, for a reason of our own. */
    abstract void abort(PeerException cause);

    /** Emits whether the peer proves to be alive, within a deadline. */
    public abstract Mono<Boolean> isAlive(Duration deadline);

    /** Starts the session with its handlers. */
    public final void serve(IntFunction<@Nullable Route<?, ?>> handlers) {
        strand.onFailure(bug -> abort(new PeerException(
                PeerException.Reason.CLOSED, "the transport failed; see the log of " + ends.local(), bug)));
        writer.setAction(this::writeOrWait);
        strand.execute(() -> {
            routes = handlers;
            begin();
        });
    }

    final void start(Call call) {
        strand.execute(() -> {
            PeerException cause = endedBy;
            if (cause != null) {
                call.observer.onResult(Faults.lost(ends.remote(), cause, false, Progress.NONE));
            } else if (closing && !call.isBacklog) {
                call.observer.onResult(Faults.notSent(StreamException.Reason.CLOSED, "the session is being closed"));
            } else {
                open(call);
            }
        });
    }

    /** Finishes what is in flight, for at most {@code grace}, and ends. */
    public final void close(Duration grace) {
        strand.execute(() -> beginClose(grace));
    }

    final void beginClose(Duration grace) {
        if (endedBy != null) {
            return;
        }
        closing = true;
        Disposable deadline = schedule(
                grace,
                () -> abort(new PeerException(PeerException.Reason.CLOSED, "the session was closed at its deadline")));
        closeDeadline = Disposables.composite(closeDeadline, deadline);
        checkIdleSoon();
    }

    /** The check waits its turn, so that a call which the last result has led to gets in first. */
    final void checkIdleSoon() {
        if (closing) {
            strand.execute(() -> {
                if (endedBy == null) {
                    closeIfIdle();
                }
            });
        }
    }

    /** Ends at once and fails what is in flight. */
    public final void fail(PeerException cause) {
        strand.execute(() -> abort(cause));
    }

    /** Completes after an orderly end, and fails with the cause of any other. */
    public final Mono<Void> onClose() {
        return Guard.around(closed.asMono());
    }

    /** Tells whether a close has begun, or the session is over. */
    public final boolean isClosing() {
        return closing || endedBy != null;
    }

    /** Tells whether the session is over. */
    public final boolean isEnded() {
        return endedBy != null;
    }

    /** Returns the names and the protocol. */
    public final Ends ends() {
        return ends;
    }

    /** Returns the counters as they are now. */
    public final PeerMetrics metrics() {
        return counters.snapshot(ends.remote());
    }

    /** Packs one message into a frame of its own, on the caller's thread. */
    public final <T> byte[] pack(Topic<T> topic, T message) {
        Packer<T> packer = new Packer<>(topic, frameOptions);
        packer.add(addressed(message));
        ByteBuffer packed = ByteBuffer.allocate(packer.pending());
        while (packer.pending() > 0) {
            ByteBuf chunk = packer.take();
            chunk.readBytes(packed.limit(packed.position() + chunk.readableBytes()))
                    .release();
        }
        return packed.array();
    }

    /** Gives a raw frame this connection's names, so that it can neither pose as another's nor be forwarded. */
    @SuppressWarnings("unchecked")
    final <T> T addressed(T value) {
        return value instanceof Frame frame
                ? (T) new Frame(ends.userHeader(frame.tag(), 0, frame.payload().size()), frame.payload())
                : value;
    }

    /** Records the end, and returns false if there was one already. */
    final boolean markEnded(PeerException cause) {
        if (endedBy != null) {
            return false;
        }
        endedBy = cause;
        closeDeadline.dispose();
        LOG.debug("The session with {} has ended: {}", ends.remote(), cause.reason());
        return true;
    }

    final void announceEnd(@Nullable PeerException failure) {
        if (failure == null) {
            closed.tryEmitEmpty();
        } else {
            closed.tryEmitError(failure);
        }
    }

    final @Nullable Route<?, ?> route(int tag) {
        return routes.apply(tag);
    }

    /** Returns a handler's replies. Once they end, the values that it has not taken are dropped. */
    final <Q, R> Flux<R> run(Route<Q, R> route, Inbox<Q> inbox) {
        Flux<R> replies = Guard.defer(() -> route.handler().apply(inbox));
        Scheduler scheduler = environment.handlers();
        return (scheduler == null ? replies : Guard.<R>around(replies.subscribeOn(scheduler)))
                .doFinally(signal -> inbox.abort(() -> Faults.failure(
                        StreamException.Reason.CANCELLED, "the handler has finished", true, inbox.progress())));
    }

    /** Counts something that nobody handles, and reports the first and then ever fewer. */
    final void countUnhandled(int tag) {
        long count = counters.unhandled.incrementAndGet();
        if (Long.bitCount(count) == 1) {
            LOG.warn(
                    "{} sends on tag {}, which has no handler (unhandled so far: {})",
                    ends.remote(),
                    Integer.toUnsignedString(tag),
                    count);
        }
    }

    final FrameOptions frameOptions() {
        return frameOptions;
    }

    final void writeSoon() {
        writer.request();
    }

    /** Tasks that wait often add to what is due, such as the next request after a reply, and one write costs less than two. */
    private void writeOrWait() {
        if (strand.hasTasks() && postponed++ < MAX_POSTPONEMENTS) {
            writeSoon();
        } else if (!yielding) {
            postponed = 0;
            write();
        }
    }

    /** Lets the loop serve its sockets before writing goes on. */
    final void writeAfterIo() {
        yielding = true;
        loop.executeAfterIo(() -> strand.executeHere(() -> {
            yielding = false;
            writeSoon();
        }));
    }

    /** Runs a task where handlers run. If their scheduler refuses it, {@code onRejected} runs on the strand instead. */
    final void deliver(Runnable task, Consumer<Throwable> onRejected) {
        Scheduler scheduler = environment.handlers();
        if (scheduler == null) {
            strand.execute(task);
            return;
        }
        try {
            scheduler.schedule(task);
        } catch (Throwable rejection) {
            strand.execute(() -> onRejected.accept(rejection));
        }
    }

    final void moveTo(Loop newLoop) {
        loop = newLoop;
        strand.moveTo(newLoop);
    }

    /** Runs a task on the strand after a delay, unless it is disposed of before. */
    final Disposable schedule(Duration delay, Runnable task) {
        Disposable.Swap timer = Disposables.swap();
        Runnable due = () -> strand.execute(() -> {
            if (!timer.isDisposed()) {
                task.run();
            }
        });
        Scheduler timers = environment.timers();
        Duration bounded = Duration.ofNanos(Math.min(TimeUnit.NANOSECONDS.convert(delay), Long.MAX_VALUE / 4));
        timer.update(
                timers == null
                        ? loop.schedule(due, bounded)
                        : timers.schedule(due, bounded.toNanos(), TimeUnit.NANOSECONDS));
        return timer;
    }
}
