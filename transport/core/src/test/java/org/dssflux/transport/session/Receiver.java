package org.dssflux.transport.session;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.oob.Peer;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A handler of one stream, whose demand the test controls. */
final class Receiver<T> extends BaseSubscriber<T> implements BiFunction<Peer, Inbound<T>, Mono<Void>> {
    final List<T> values = Collections.synchronizedList(new ArrayList<>());
    final CompletableFuture<Inbound<T>> started = new CompletableFuture<>();
    final CompletableFuture<Void> ended = new CompletableFuture<>();
    final AtomicInteger runs = new AtomicInteger();
    private final Sinks.Empty<Void> result = Sinks.empty();
    private final long firstDemand;

    private Receiver(long firstDemand) {
        this.firstDemand = firstDemand;
    }

    static <T> Receiver<T> eager() {
        return new Receiver<>(Long.MAX_VALUE);
    }

    static <T> Receiver<T> stalled() {
        return new Receiver<>(0);
    }

    static <T> Receiver<T> taking(long count) {
        return new Receiver<>(count);
    }

    @Override
    public Mono<Void> apply(Peer peer, Inbound<T> inbound) {
        runs.incrementAndGet();
        inbound.subscribe(this);
        started.complete(inbound);
        return result.asMono();
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        if (firstDemand > 0) {
            request(firstDemand);
        }
    }

    @Override
    protected void hookOnNext(T value) {
        values.add(value);
    }

    @Override
    protected void hookOnComplete() {
        ended.complete(null);
        result.tryEmitEmpty();
    }

    @Override
    protected void hookOnError(Throwable error) {
        ended.completeExceptionally(error);
        result.tryEmitError(error);
    }
}
