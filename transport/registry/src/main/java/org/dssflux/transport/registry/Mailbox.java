package org.dssflux.transport.registry;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.transport.registry.engine.Outlet;
import org.dssflux.transport.registry.model.RegistryException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.publisher.Operators;

/**
 * The bounded queue from the engine to one subscriber. Signals take note under the monitor; one drain loop at a
 * time passes them on outside it.
 */
final class Mailbox<T> implements Outlet<T>, Subscription {

    private final Backlog backlog;
    private final Executor delivery;
    private final AtomicInteger work = new AtomicInteger();
    private final Queue<Item<T>> queue = new ArrayDeque<>();

    private @Nullable Subscriber<? super T> subscriber;
    private Runnable onEnd = () -> {};
    private long weight;
    private long demand;
    private boolean complete;
    private @Nullable RegistryException failure;
    private boolean ended;

    Mailbox(Backlog backlog, Executor delivery) {
        this.backlog = backlog;
        this.delivery = delivery;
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
        flush();
    }

    /** The item next in line and the new one do not count, so that no snapshot is too large to be delivered. */
    @Override
    public synchronized boolean offer(Item<T> item) {
        if (ended) {
            return true;
        }
        Item<T> head = queue.peek();
        if (head != null && weight - head.weight() > backlog.allowance()) {
            return false;
        }
        queue.add(item);
        weigh(weight + item.weight());
        return true;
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
            flush();
        }
    }

    @Override
    public void cancel() {
        end();
    }

    @Override
    public void flush() {
        if (hasNews() && work.getAndIncrement() == 0) {
            try {
                delivery.execute(this::drain);
            } catch (RejectedExecutionException overloaded) {
                drain();
            }
        }
    }

    private synchronized boolean hasNews() {
        return subscriber != null && !ended && (failure != null || (queue.isEmpty() ? complete : demand > 0));
    }

    private void drain() {
        int seen = 1;
        do {
            while (signal()) {
                // Each turn has passed one item on.
            }
            seen = work.addAndGet(-seen);
        } while (seen != 0);
    }

    /** Sends the next signal if one is due, and tells whether more may follow. */
    private boolean signal() {
        Subscriber<? super T> actual;
        Item<T> item;
        RegistryException cause;
        synchronized (this) {
            actual = subscriber;
            if (actual == null || !hasNews()) {
                return false;
            }
            item = demand > 0 ? queue.poll() : null;
            cause = failure;
            if (item != null) {
                demand -= demand == Long.MAX_VALUE ? 0 : 1;
                weigh(weight - item.weight());
            }
        }
        if (item != null) {
            actual.onNext(item.value());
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
        queue.clear();
        weigh(0);
    }

    private void weigh(long now) {
        backlog.changed(weight, now);
        weight = now;
    }
}
