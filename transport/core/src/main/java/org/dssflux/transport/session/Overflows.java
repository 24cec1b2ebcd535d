package org.dssflux.transport.session;

import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.codec.DssException;
import org.dssflux.transport.Overflow;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;

/** Applies an {@link Overflow} policy to a source that cannot be slowed. */
final class Overflows {
    /** The failure of an {@link Overflow.Policy#FAIL} bound. */
    static final class BoundPassed extends DssException {
        private static final long serialVersionUID = 1L;

        BoundPassed(int bound) {
            super("the source was more than " + bound + " values ahead of the receiver");
        }
    }

    private Overflows() {}

    static <T> Flux<T> bounded(Publisher<? extends T> source, Overflow overflow, Runnable onDropped) {
        BufferOverflowStrategy strategy = switch (overflow.policy()) {
            case FAIL -> BufferOverflowStrategy.ERROR;
            case DROP_OLDEST -> BufferOverflowStrategy.DROP_OLDEST;
            case DROP_NEWEST -> BufferOverflowStrategy.DROP_LATEST;
        };
        AtomicBoolean hasDropped = new AtomicBoolean();
        return Guard.<T>around(source)
                .onBackpressureBuffer(
                        overflow.bound(),
                        value -> {
                            hasDropped.set(true);
                            onDropped.run();
                        },
                        strategy)
                .onErrorMap(e -> Exceptions.isOverflow(e) && hasDropped.get(), e -> new BoundPassed(overflow.bound()));
    }
}
