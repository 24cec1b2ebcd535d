package org.dssflux.benchmarks;

import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import reactor.core.publisher.Mono;

/** Both ends of one transport, in this process, over one loopback connection. */
interface Rig {
    static byte[] pingBody() {
        byte[] body = new byte[64];
        new Random(1).nextBytes(body);
        return body;
    }

    /** Streams the first samples, and emits the checksum that the receiving end made of them. */
    Mono<Long> stream(int count);

    /** Sends {@link #pingBody} as a request, and gives the reply's CRC to the callback on the transport's own thread. */
    default void ping(LongConsumer onReply, Consumer<Throwable> onError) {
        throw new UnsupportedOperationException("this transport has no requests");
    }

    /** Returns what {@link #stream} must emit. */
    default long expected(int count) {
        return NumberedStats.checksumOfFirst(count);
    }
}
