package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.Topic;

/**
 * A tag with what goes there and what comes back, for requests and for streams in both directions. Immutable.
 *
 * @param <Q> the requests
 * @param <R> the replies
 */
@CheckReturnValue
public final class CallTopic<Q, R> {
    private final Topic<Q> request;
    private final Topic<R> reply;

    private CallTopic(Topic<Q> request, Topic<R> reply) {
        this.request = request;
        this.reply = reply;
    }

    /** Returns a call in plain mode.  */
    public static <Q, R> CallTopic<Q, R> of(int tag, DssCodec<Q> request, DssCodec<R> reply) {
        return new CallTopic<>(Topic.of(tag, whole(request)), Topic.of(tag, whole(reply)));
    }

    /** Mapped, an array has the schema and the frame of its own that peers expect of a call. */
    private static <T> DssCodec<T> whole(DssCodec<T> codec) {
        return codec instanceof ArrayType ? codec.map(array -> array, array -> array) : codec;
    }

    /** Returns this call with both directions in another mode. */
    public CallTopic<Q, R> withMode(Mode mode) {
        return new CallTopic<>(request.withMode(mode), reply.withMode(mode));
    }

    /** Returns this call with {@linkplain Topic#withReals another way of writing reals} in both directions. */
    public CallTopic<Q, R> withReals(Reals reals) {
        return new CallTopic<>(request.withReals(reals), reply.withReals(reals));
    }

    /** Returns what the caller sends. */
    public Topic<Q> request() {
        return request;
    }

    /** Returns what the handler sends back. */
    public Topic<R> reply() {
        return reply;
    }

    @Override
    public String toString() {
        return request + " answered by " + reply.schema();
    }
}
