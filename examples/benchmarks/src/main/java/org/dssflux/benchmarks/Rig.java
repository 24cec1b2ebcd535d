package org.dssflux.benchmarks;

import java.util.function.Consumer;
import java.util.function.IntConsumer;
import reactor.core.publisher.Mono;

/** Both ends of one transport, in this process, over one loopback connection. */
interface Rig {
    int PING_BYTES = 64;

    /** Streams the first samples, and emits the checksum that the receiving end made of them. */
    Mono<Long> stream(int count);

    /** Sends 64 bytes as a request, and gives the reply's length to the callback on the transport's own thread. */
    default void ping(IntConsumer onReply, Consumer<Throwable> onError) {
        throw new UnsupportedOperationException("this transport has no requests");
    }

    /** Returns what {@link #stream} must emit. */
    default long expected(int count) {
        return Samples.checksumOfFirst(count);
    }
}
