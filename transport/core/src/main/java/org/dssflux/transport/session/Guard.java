package org.dssflux.transport.session;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Stands between the transport and users' code, and turns whatever either side throws into an error signal. Reactor's
 * operators rethrow what they deem fatal, such as a missing class, which would otherwise unwind a session's own task.
 */
public final class Guard<T> extends Operators.DeferredSubscription implements CoreSubscriber<T> {
    private final CoreSubscriber<? super T> actual;
    private final AtomicBoolean ended = new AtomicBoolean();

    private Guard(CoreSubscriber<? super T> actual) {
        this.actual = actual;
    }

    /** Returns a publisher that never throws at its subscriber, and at whose source no subscriber throws. */
    public static <T> Flux<T> around(Publisher<? extends T> source) {
        return defer(() -> source);
    }

    /** As {@link #around(Publisher)}, for one value at most. */
    public static <T> Mono<T> around(Mono<T> source) {
        return Mono.fromDirect(defer(() -> source));
    }

    /** As {@link #around(Publisher)}, with a source that users' code makes for each subscriber. */
    public static <T> Flux<T> defer(Supplier<? extends Publisher<? extends T>> source) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                Guard<T> guard = new Guard<>(actual);
                try {
                    actual.onSubscribe(guard);
                    Publisher<? extends T> made =
                            Objects.requireNonNull(source.get(), "expected a publisher, found null");
                    Flux.<T>from(made).subscribe(guard);
                } catch (Throwable thrown) {
                    guard.fail(thrown);
                }
            }
        };
    }

    @Override
    public Context currentContext() {
        return actual.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        try {
            set(subscription);
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    @Override
    public void onNext(T value) {
        if (ended.get()) {
            Operators.onDiscard(value, currentContext());
            return;
        }
        try {
            actual.onNext(value);
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    @Override
    public void onComplete() {
        if (!ended.getAndSet(true)) {
            try {
                actual.onComplete();
            } catch (Throwable thrown) {
                // What an operator does on completion has failed, so those behind it are still waiting.
                signal(thrown);
            }
        }
    }

    @Override
    public void onError(Throwable error) {
        if (!ended.getAndSet(true)) {
            signal(error);
        }
    }

    @Override
    public void request(long count) {
        try {
            super.request(count);
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    @Override
    public void cancel() {
        quietly(super::cancel);
    }

    /** Cancels a subscription of users' code. */
    static void cancel(Subscription subscription) {
        quietly(subscription::cancel);
    }

    private static void quietly(Runnable cancel) {
        try {
            cancel.run();
        } catch (Throwable thrown) {
            Logs.warn("A publisher failed as it was cancelled", thrown);
        }
    }

    private void fail(Throwable thrown) {
        if (isCancelled() || ended.getAndSet(true)) {
            Logs.warn("A publisher or subscriber failed after its call had ended", thrown);
            return;
        }
        cancel();
        signal(thrown);
    }

    private void signal(Throwable error) {
        try {
            actual.onError(error);
        } catch (Throwable thrown) {
            Logs.warn("A subscriber failed as it was told of an error", thrown);
            try {
                // As above: an operator such as onErrorResume has thrown, and passes on the next error that it gets.
                actual.onError(thrown);
            } catch (Throwable again) {
                Logs.warn("A subscriber can be told of no error", again);
            }
        }
    }
}
