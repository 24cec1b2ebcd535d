package org.dssflux.transport.orte.guard;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * The last operator of every result that a user gets. The user's {@code onErrorContinue} stops here. So does an error
 * that Reactor counts as fatal and throws upstream, where it would wedge whatever was delivering: it cancels the
 * call, and goes back downstream as its error.
 */
public final class ResultGuard {
    private ResultGuard() {}

    /** Guards a stream. */
    public static <T> Flux<T> of(Flux<T> source) {
        Flux<T> stopping = source.onErrorStop();
        return Flux.from(actual -> stopping.subscribe(new Catching<T>(Operators.toCoreSubscriber(actual))));
    }

    /** Guards a single result. */
    public static <T> Mono<T> of(Mono<T> source) {
        Mono<T> stopping = source.onErrorStop();
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                stopping.subscribe(new Catching<T>(actual));
            }

            /** No operator can follow, and a source that never waits lets any thread call this. */
            @Override
            public @Nullable T block() {
                return source.block();
            }

            @Override
            public @Nullable T block(Duration timeout) {
                return source.block(timeout);
            }
        };
    }

    private static final class Catching<T> implements CoreSubscriber<T>, Subscription {
        private final CoreSubscriber<? super T> actual;
        private final AtomicBoolean ended = new AtomicBoolean();
        private Subscription upstream = Operators.emptySubscription();

        Catching(CoreSubscriber<? super T> actual) {
            this.actual = actual;
        }

        @Override
        public Context currentContext() {
            return actual.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            upstream = subscription;
            try {
                actual.onSubscribe(this);
            } catch (Throwable thrown) {
                abort(thrown);
            }
        }

        @Override
        public void onNext(T value) {
            try {
                if (!ended.get()) {
                    actual.onNext(value);
                }
            } catch (Throwable thrown) {
                abort(thrown);
            }
        }

        @Override
        public void onError(Throwable failure) {
            end(failure);
        }

        @Override
        public void onComplete() {
            end(null);
        }

        @Override
        public void request(long count) {
            upstream.request(count);
        }

        @Override
        public void cancel() {
            upstream.cancel();
        }

        private void abort(Throwable thrown) {
            upstream.cancel();
            end(thrown);
        }

        private void end(@Nullable Throwable failure) {
            if (ended.getAndSet(true)) {
                return;
            }
            try {
                if (failure == null) {
                    actual.onComplete();
                } else {
                    actual.onError(failure);
                }
            } catch (Throwable thrown) {
                // A subscriber takes no second end, so only the log is left.
                Operators.onErrorDropped(thrown, currentContext());
            }
        }
    }
}
