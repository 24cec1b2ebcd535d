package org.dssflux.transport.session;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.transport.Batching;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/**
 * Cuts one stream's values into batches for a handler, and confirms them in order. It asks for a value only while a batch
 * could start, so the rest wait as bytes in the window, and none is delivered behind a batch that fails.
 */
public final class Batches<T> extends BaseSubscriber<T> {
    /** The encoded size at which a batch is full, however few values it has. */
    private static final int MAX_BYTES = 4 * 1024 * 1024;

    /** About what a decoded value takes beyond its bytes on the wire. */
    private static final int VALUE_BYTES = 32;

    private static final class Batch {
        final int size;
        boolean stored;

        Batch(int size) {
            this.size = size;
        }
    }

    final Session session;
    private final Inbox<T> inbox;
    private final Batching batching;
    private final Function<List<T>, ? extends Publisher<Void>> store;
    private final MonoSink<Void> result;
    private final Context context;
    private final Disposable.Composite stores = Disposables.composite();
    private final Sinks.Empty<Void> finished = Sinks.empty();
    private final AtomicInteger work = new AtomicInteger();

    private volatile boolean stopped;

    // The lock guards these. It is never held while users' code runs.
    private final Queue<Batch> unconfirmed = new ArrayDeque<>();
    private List<T> gathered = new ArrayList<>();
    private Disposable timer = Disposables.disposed();
    private final Claim claim;
    private long claimed;
    private long gatheredFrom;
    private int storing;
    private boolean due;
    private boolean asked;
    private boolean ended;
    private @Nullable Throwable inputError;
    private @Nullable Throwable storeError;

    private Batches(
            Inbox<T> inbox,
            Batching batching,
            Function<List<T>, ? extends Publisher<Void>> store,
            MonoSink<Void> result,
            boolean outlivesStream) {
        this.session = inbox.session;
        this.inbox = inbox;
        this.claim = inbox.account.claim();
        stores.add(this::releaseClaim);
        this.batching = batching;
        this.store = store;
        this.result = result;
        // What was delivered is stored even after the caller's deadline, also by calls to others.
        Context handlers = Context.of(result.contextView());
        this.context = outlivesStream ? Call.withoutInheritedDeadline(handlers) : handlers;
    }

    /**
     * Completes once every value is stored. If the stream fails, the values delivered are stored first. If a batch fails,
     * no further one starts.
     *
     * @param grace how long the batches may go on once the stream is cancelled
     */
    public static <T> Mono<Void> handle(
            Inbox<T> inbox, Batching batching, Duration grace, Function<List<T>, ? extends Publisher<Void>> store) {
        return Mono.create(result -> {
            Batches<T> batches = new Batches<>(inbox, batching, store, result, !grace.isZero());
            if (!grace.isZero()) {
                batches.awaitAtShutdown();
            }
            result.onCancel(() -> batches.stopAfter(grace));
            inbox.subscribe(batches);
        });
    }

    private void awaitAtShutdown() {
        session.environment.storing.add(this);
        stores.add(() -> {
            session.environment.storing.remove(this);
            finished.tryEmitEmpty();
        });
    }

    Mono<Void> onFinished() {
        return finished.asMono();
    }

    private void stopAfter(Duration grace) {
        stopped = true;
        if (grace.isZero()) {
            stores.dispose();
        } else {
            stores.add(session.schedule(grace, stores::dispose));
        }
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        advance();
    }

    @Override
    protected void hookOnNext(T value) {
        synchronized (this) {
            asked = false;
            gathered.add(value);
            long bytes = inbox.taken() - gatheredFrom;
            due = due
                    || gathered.size() == batching.maxValues()
                    || bytes >= MAX_BYTES
                    || !hasRoom(bytes + (long) VALUE_BYTES * gathered.size());
            if (!due && gathered.size() == 1) {
                List<T> timed = gathered;
                timer = session.schedule(batching.maxDelay(), () -> onTime(timed));
            }
        }
        advance();
    }

    /** Values count against the budget until the handler has them, so a batch is cut short when that is full. */
    private boolean hasRoom(long bytes) {
        if (bytes > claimed) {
            claimed = bytes + bytes / 4;
            return !stores.isDisposed() && claim.tryRaise(claimed, Use.BACKLOG);
        }
        return true;
    }

    private synchronized void releaseClaim() {
        claimed = 0;
        claim.release();
    }

    @SuppressWarnings("ReferenceEquality") // The batch that was timed may have left, and an equal one be gathering.
    private void onTime(List<T> timed) {
        synchronized (this) {
            due |= gathered == timed;
        }
        advanceInTurn();
    }

    @Override
    protected void hookOnError(Throwable error) {
        synchronized (this) {
            inputError = error;
        }
        hookOnComplete();
    }

    @Override
    protected void hookOnComplete() {
        synchronized (this) {
            ended = true;
        }
        advance();
    }

    private void onStored(Batch batch, @Nullable Throwable error) {
        synchronized (this) {
            storing--;
            batch.stored = error == null;
            while (!unconfirmed.isEmpty() && unconfirmed.element().stored) {
                inbox.confirm(unconfirmed.remove().size);
            }
            if (error != null && storeError == null) {
                storeError = error;
            } else if (error != null) {
                Logs.warn("A further batch has failed too", error);
            }
        }
        advanceInTurn();
    }

    /** The handler is called where handlers run, and not on a timer's or a database driver's thread. */
    private void advanceInTurn() {
        if (work.getAndIncrement() == 0) {
            session.deliver(this::drain, this::onRejected);
        }
    }

    private void onRejected(Throwable rejection) {
        synchronized (this) {
            storeError = storeError != null ? storeError : rejection;
        }
        drain();
    }

    private void advance() {
        if (work.getAndIncrement() == 0) {
            drain();
        }
    }

    private void drain() {
        int missed = 1;
        do {
            for (Runnable step = nextStep(); step != null; step = nextStep()) {
                step.run();
            }
            missed = work.addAndGet(-missed);
        } while (missed != 0);
    }

    private synchronized @Nullable Runnable nextStep() {
        if (stores.isDisposed()) {
            return null;
        }
        if (storeError != null || (ended && gathered.isEmpty())) {
            Throwable error = storeError != null ? storeError : inputError;
            return storing > 0 ? null : () -> finish(error);
        }
        if (unconfirmed.size() == batching.concurrency()) {
            return null;
        }
        if (due || ended) {
            return cut();
        }
        if (asked) {
            return null;
        }
        asked = true;
        return () -> request(1);
    }

    private Runnable cut() {
        List<T> values = gathered;
        Batch batch = new Batch(values.size());
        gathered = new ArrayList<>();
        gatheredFrom = inbox.taken();
        releaseClaim();
        due = false;
        timer.dispose();
        unconfirmed.add(batch);
        storing++;
        return () -> {
            Disposable.Swap running = Disposables.swap();
            stores.add(running);
            Consumer<@Nullable Throwable> onEnd = error -> {
                stores.remove(running);
                onStored(batch, error);
            };
            running.update(Guard.<Void>defer(() -> store.apply(values))
                    .subscribe(null, onEnd, () -> onEnd.accept(null), context));
        };
    }

    private void finish(@Nullable Throwable error) {
        stores.dispose();
        timer.dispose();
        cancel();
        if (error == null) {
            result.success();
        } else if (!stopped) {
            result.error(error);
        } else if (!inbox.failedWith(error)) {
            Logs.warn("A batch failed after its stream had ended", error);
        }
    }
}
