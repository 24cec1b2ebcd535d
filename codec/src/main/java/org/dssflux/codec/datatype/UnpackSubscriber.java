package org.dssflux.codec.datatype;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;

/** Feeds chunks to a convertor. It queues nothing, so unbounded demand cannot outrun it. */
final class UnpackSubscriber<T> extends BaseSubscriber<T> {
    private final Convertor convertor;
    private final MonoSink<Void> result;
    private final Function<T, ByteBuffer[]> contents;
    private final Consumer<T> release;

    private UnpackSubscriber(
            Convertor convertor, MonoSink<Void> result, Function<T, ByteBuffer[]> contents, Consumer<T> release) {
        this.convertor = convertor;
        this.result = result;
        this.contents = contents;
        this.release = release;
    }

    static <T> Mono<Void> unpack(Items items, Flux<T> chunks, Function<T, ByteBuffer[]> contents, Consumer<T> release) {
        return Mono.create(result -> {
            UnpackSubscriber<T> subscriber =
                    new UnpackSubscriber<>(new Convertor(items, false), result, contents, release);
            try {
                chunks.subscribe(subscriber);
            } catch (Throwable fault) {
                subscriber.fail(fault);
            }
        });
    }

    /** Takes any fault, because Reactor throws those that it deems fatal instead of signalling them. */
    private void fail(Throwable fault) {
        try {
            cancel();
        } finally {
            result.error(fault);
        }
    }

    @Override
    public Context currentContext() {
        return Context.of(result.contextView());
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        result.onCancel(this);
        try {
            requestUnbounded();
        } catch (Throwable fault) {
            fail(fault);
        }
    }

    @Override
    protected void hookOnNext(T chunk) {
        try {
            consume(chunk);
        } catch (Throwable fault) {
            fail(fault);
        }
    }

    private void consume(T chunk) {
        try {
            if (!isDisposed()) {
                for (ByteBuffer bytes : contents.apply(chunk)) {
                    convertor.step(bytes);
                    if (bytes.hasRemaining()) {
                        throw mismatch("goes on after");
                    }
                }
            }
        } finally {
            release.accept(chunk);
        }
    }

    @Override
    protected void hookOnComplete() {
        if (convertor.isComplete()) {
            result.success();
        } else {
            result.error(mismatch("ends after " + convertor.position() + " of"));
        }
    }

    @Override
    protected void hookOnError(Throwable error) {
        result.error(error);
    }

    private DatatypeException mismatch(String problem) {
        return new DatatypeException(
                Reason.TRUNCATE,
                "the input " + problem + " the " + convertor.length() + " bytes that the count and type call for");
    }
}
