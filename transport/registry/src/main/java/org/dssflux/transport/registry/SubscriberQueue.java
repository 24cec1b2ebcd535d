package org.dssflux.transport.registry;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.transport.registry.engine.Holdings;
import org.dssflux.transport.registry.engine.Outlet;
import org.dssflux.transport.registry.engine.Parcel;
import org.dssflux.transport.registry.engine.Walk;
import org.dssflux.transport.registry.model.RegistryException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The bounded queue from the engine to one subscriber. Signals take note under the monitor; one drain loop at a
 * time walks the parcels under it, a step at a time, and passes the values on outside it.
 */
final class SubscriberQueue<T> implements Outlet<T>, Subscription {

    /** The steps that a writer's thread takes for each of the many readers that it may wake. */
    private static final int SHORT_TURN = 32;

    private static final int TURN = 4096;

    private final Holdings holdings;
    private final long maxBacklog;
    private final Pace pace;
    private final AtomicInteger work = new AtomicInteger();
    private final Queue<Parcel<T>> queue = new ArrayDeque<>(2);

    private @Nullable Subscriber<? super T> subscriber;
    private Runnable onEnd = () -> {};
    /** The walk through the first parcel. It runs one value ahead, so that the end needs no demand. */
    private @Nullable Walk<T> walk;

    private @Nullable T next;
    private long backlog;
    private long demand;
    private boolean complete;
    private @Nullable RegistryException failure;
    private boolean ended;

    SubscriberQueue(Holdings holdings, long maxBacklog, Pace pace) {
        this.holdings = holdings;
        this.maxBacklog = maxBacklog;
        this.pace = pace;
    }

    /** Attaches the one subscriber. {@code cleanUp} runs once: on cancel, or just before the last signal. */
    void subscribe(Subscriber<? super T> actual, Runnable cleanUp) {
        synchronized (this) {
            onEnd = cleanUp;
        }
        actual.onSubscribe(this);
        synchronized (this) {
            subscriber = actual;
        }
        wake(TURN);
    }

    /** The parcel next in line and the new one do not count, so that no message is too large for the backlog. */
    @Override
    public synchronized boolean offer(Parcel<T> parcel) {
        if (ended) {
            return true;
        }
        Parcel<T> head = queue.peek();
        if (failure != null || (head != null && backlog - head.backlog() > maxBacklog)) {
            return false;
        }
        holdings.hold(this, parcel);
        queue.add(parcel);
        backlog += parcel.backlog();
        return true;
    }

    @Override
    public synchronized long burden() {
        return queue.stream().mapToLong(Parcel::burden).sum();
    }

    @Override
    public synchronized void evict(RegistryException cause) {
        if (!queue.isEmpty()) {
            clear();
            fail(cause);
        }
    }

    @Override
    public synchronized void complete() {
        complete = true;
    }

    @Override
    public synchronized void fail(RegistryException cause) {
        if (failure == null) {
            failure = cause;
        }
        if (subscriber == null) {
            clear();
        }
    }

    @Override
    public void request(long n) {
        if (Operators.validate(n)) {
            synchronized (this) {
                demand = Operators.addCap(demand, n);
            }
            wake(TURN);
        }
    }

    @Override
    public void cancel() {
        end();
    }

    @Override
    public void flush() {
        wake(SHORT_TURN);
    }

    private void wake(int steps) {
        if (hasNews() && work.getAndIncrement() == 0) {
            if (pace != Pace.APART || !drainsOn(Schedulers.boundedElastic())) {
                drain(steps);
            }
        }
    }

    private boolean drainsOn(Scheduler scheduler) {
        try {
            scheduler.schedule(() -> drain(TURN));
            return true;
        } catch (RejectedExecutionException overloaded) {
            return false;
        }
    }

    private synchronized boolean hasNews() {
        return subscriber != null && !ended && (failure != null || canGoOn() || (complete && queue.isEmpty()));
    }

    private boolean canGoOn() {
        return next != null ? demand > 0 : !queue.isEmpty() && (walk == null || walk.isReady());
    }

    private void drain(int steps) {
        int left = steps;
        int seen = 1;
        do {
            while (advance()) {
                if (pace == Pace.IN_TURNS && --left == 0 && drainsOn(Schedulers.parallel())) {
                    return;
                }
            }
            seen = work.addAndGet(-seen);
        } while (seen != 0);
    }

    /** Takes a step or sends a signal if one is due, and tells whether more may follow. */
    private boolean advance() {
        Subscriber<? super T> actual;
        T value = null;
        RegistryException cause;
        synchronized (this) {
            actual = subscriber;
            if (actual == null || !hasNews()) {
                return false;
            }
            if (canGoOn()) {
                if (next == null) {
                    step();
                    return true;
                }
                value = next;
                next = null;
                demand -= demand == Long.MAX_VALUE ? 0 : 1;
            }
            cause = failure;
        }
        if (value != null) {
            actual.onNext(value);
            return true;
        }
        if (end()) {
            if (cause == null) {
                actual.onComplete();
            } else {
                actual.onError(cause);
            }
        }
        return false;
    }

    private void step() {
        if (walk == null) {
            walk = queue.element().walk();
        }
        if (!walk.step(value -> next = value)) {
            dropFirst();
        }
    }

    private void dropFirst() {
        Parcel<T> parcel = queue.remove();
        walk = null;
        backlog -= parcel.backlog();
        holdings.release(this, parcel);
    }

    private boolean end() {
        Runnable cleanUp;
        synchronized (this) {
            if (ended) {
                return false;
            }
            ended = true;
            clear();
            cleanUp = onEnd;
        }
        cleanUp.run();
        return true;
    }

    private void clear() {
        next = null;
        while (!queue.isEmpty()) {
            dropFirst();
        }
    }
}
