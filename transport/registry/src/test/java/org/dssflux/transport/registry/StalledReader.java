package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.dssflux.transport.registry.model.RegistryException;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;

/** A subscriber that takes one value, and then no more until it is told to. */
final class StalledReader<T> extends BaseSubscriber<T> {
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final List<T> values = new ArrayList<>();

    private StalledReader() {}

    /** Returns once the first value, or the end, has come. */
    static <T> StalledReader<T> of(Publisher<T> source) {
        StalledReader<T> reader = new StalledReader<>();
        source.subscribe(reader);
        CompletableFuture.anyOf(reader.started, reader.ended)
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
        return reader;
    }

    /** Reads to the end, and hands over all values. */
    List<T> finish() {
        requestUnbounded();
        ended.orTimeout(1, TimeUnit.MINUTES).join();
        List<T> all = List.copyOf(values);
        values.clear();
        return all;
    }

    /** Reads to the end, which must be a refusal. */
    RegistryException refusal() {
        requestUnbounded();
        Throwable failure = ended.orTimeout(1, TimeUnit.MINUTES)
                .handle((nothing, thrown) -> thrown)
                .join();
        assertThat(failure).isInstanceOf(RegistryException.class);
        return (RegistryException) failure;
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(T value) {
        values.add(value);
        started.complete(null);
    }

    @Override
    protected void hookOnComplete() {
        ended.complete(null);
    }

    @Override
    protected void hookOnError(Throwable failure) {
        ended.completeExceptionally(failure);
    }
}
