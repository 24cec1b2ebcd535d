package org.dssflux.transport;

import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.frame.Topic;

/**
 * A tag with what goes there and what comes back, for requests and for streams in both directions.
 *
 * @param request what the caller sends
 * @param reply what the handler sends back
 * @param <Q> the requests
 * @param <R> the replies
 */
public record CallTopic<Q, R>(Topic<Q> request, Topic<R> reply) {
    /** Refuses two different tags, and the topic of any tag. */
    public CallTopic {
        if (request.tag() != reply.tag() || request.isAnyTag()) {
            throw new IllegalArgumentException("a call has one tag, but got " + request + " and " + reply);
        }
    }

    /** Returns a call in plain mode. An array arrives whole, not in slices. */
    public static <Q, R> CallTopic<Q, R> of(int tag, DssCodec<Q> request, DssCodec<R> reply) {
        return new CallTopic<>(Topic.of(tag, whole(request)), Topic.of(tag, whole(reply)));
    }

    private static <T> DssCodec<T> whole(DssCodec<T> codec) {
        return codec instanceof ArrayType ? codec.map(array -> array, array -> array) : codec;
    }
}
