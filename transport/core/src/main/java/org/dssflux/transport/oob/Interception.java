package org.dssflux.transport.oob;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dssflux.transport.session.Guard;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Scheduler;
import reactor.util.context.Context;

/**
 * One subscription to some work that has a chain of interceptors around it. The chain sees the work's start, end and context.
 * Values and demand bypass it, so that an interceptor needs no type and cannot break backpressure.
 */
final class Interception<V> implements CoreSubscriber<Void>, Subscription {
    private enum State {
        WAITING,
        STARTED,
        /** It has failed or was cancelled before the work started, which now never will. */
        ABANDONED
    }

    private final CoreSubscriber<? super V> actual;
    private final UnaryOperator<Throwable> onRefusal;
    private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);
    private final Operators.DeferredSubscription chain = new Operators.DeferredSubscription();
    private final Operators.DeferredSubscription work = new Operators.DeferredSubscription();
    private final Disposable.Swap timer = Disposables.swap();
    private @Nullable Runnable startTimer;

    private Interception(CoreSubscriber<? super V> subscriber, UnaryOperator<Throwable> onRefusal) {
        // An interceptor's timeout can fail the call while a value is being delivered.
        this.actual = Operators.serialize(subscriber);
        this.onRefusal = onRefusal;
    }

    /**
     * Returns the values of the work that a chain ends in.
     *
     * @param onRefusal maps an error that comes before the work has started
     */
    static <V> Flux<V> of(UnaryOperator<Throwable> onRefusal, Function<Interception<V>, Mono<Void>> makeChain) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super V> subscriber) {
                new Interception<V>(subscriber, onRefusal).start(makeChain);
            }
        };
    }

    private void start(Function<Interception<V>, Mono<Void>> makeChain) {
        actual.onSubscribe(this);
        Guard.<Void>defer(() -> makeChain.apply(this)).subscribe(this);
        if (startTimer != null && state.get() == State.WAITING) {
            startTimer.run();
        }
    }

    /** Fails if the work has not started in time. A chain that starts it at once, as most do, needs no timer for that. */
    void limitWait(Duration limit, Scheduler clock, Supplier<Throwable> late) {
        // Schedulers count in nanoseconds, and add their clock to them.
        long nanos = Math.min(TimeUnit.NANOSECONDS.convert(limit), Long.MAX_VALUE / 4);
        Runnable expire = () -> {
            if (leaveWaiting(State.ABANDONED)) {
                chain.cancel();
                actual.onError(late.get());
            }
        };
        startTimer = () -> timer.update(clock.schedule(expire, nanos, TimeUnit.NANOSECONDS));
    }

    private boolean leaveWaiting(State next) {
        timer.dispose();
        return state.compareAndSet(State.WAITING, next);
    }

    /** Returns one interceptor's part of the chain. A look-up that finds nothing completes empty, which must not pass for success. */
    Mono<Void> step(Supplier<Mono<Void>> interceptor) {
        return Mono.fromDirect(Guard.<Void>defer(interceptor))
                .switchIfEmpty(Mono.defer(() -> state.get() == State.STARTED
                        ? Mono.empty()
                        : Mono.error(new IllegalStateException(
                                "an interceptor has completed without proceeding; to refuse a call, fail it"))));
    }

    /** Returns the end of the chain, which runs the work. */
    Mono<Void> carry(Supplier<? extends Publisher<V>> source) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super Void> last) {
                if (leaveWaiting(State.STARTED)) {
                    Guard.<V>defer(source).subscribe(new Bypass(last));
                } else if (state.get() == State.STARTED) {
                    Operators.error(
                            last,
                            new IllegalStateException("a call proceeds once; to repeat it, retry the call itself"));
                } else {
                    // The chain is being cancelled.
                    last.onSubscribe(Operators.emptySubscription());
                }
            }
        };
    }

    @Override
    public void request(long count) {
        work.request(count);
    }

    @Override
    public void cancel() {
        leaveWaiting(State.ABANDONED);
        chain.cancel();
        work.cancel();
    }

    @Override
    public Context currentContext() {
        return actual.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        chain.set(subscription);
        chain.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Void none) {}

    @Override
    public void onError(Throwable error) {
        actual.onError(leaveWaiting(State.ABANDONED) ? onRefusal.apply(error) : error);
    }

    @Override
    public void onComplete() {
        actual.onComplete();
    }

    /** Passes the work's values to the subscriber, and its end to the last interceptor. */
    private final class Bypass implements CoreSubscriber<V>, Subscription {
        private final CoreSubscriber<? super Void> last;

        Bypass(CoreSubscriber<? super Void> last) {
            this.last = last;
        }

        @Override
        public Context currentContext() {
            return last.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            last.onSubscribe(this);
            work.set(subscription);
        }

        @Override
        public void onNext(V value) {
            actual.onNext(value);
        }

        @Override
        public void onError(Throwable error) {
            last.onError(error);
        }

        @Override
        public void onComplete() {
            last.onComplete();
        }

        @Override
        public void request(long count) {}

        @Override
        public void cancel() {
            work.cancel();
        }
    }
}
