package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.dssflux.transport.registry.model.RegistryException;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;

/** A subscriber whose signals a test takes one by one, between its other steps. */
final class Tap<T> {
    private final BlockingQueue<Signal<T>> signals = new LinkedBlockingQueue<>();
    private final Disposable subscription;

    Tap(Publisher<T> source) {
        subscription = Flux.from(source).materialize().subscribe(signals::add);
    }

    T next() {
        Signal<T> signal = signal();
        assertThat(signal.isOnNext()).as("a value, not %s", signal).isTrue();
        return signal.get();
    }

    List<T> next(int count) {
        List<T> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(next());
        }
        return values;
    }

    /** Takes values up to a marker, and returns those before it. */
    List<T> until(Predicate<T> marker) {
        List<T> values = new ArrayList<>();
        for (T value = next(); !marker.test(value); value = next()) {
            values.add(value);
        }
        return values;
    }

    RegistryException failure() {
        Signal<T> signal = signal();
        assertThat(signal.getThrowable()).as("%s", signal).isInstanceOf(RegistryException.class);
        return (RegistryException) signal.getThrowable();
    }

    void completes() {
        assertThat(signal()).isEqualTo(Signal.complete());
    }

    void cancel() {
        subscription.dispose();
    }

    private Signal<T> signal() {
        try {
            Signal<T> signal = signals.poll(60, TimeUnit.SECONDS);
            assertThat(signal).as("a signal within a minute").isNotNull();
            return signal;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
