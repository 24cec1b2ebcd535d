package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import java.lang.invoke.MethodHandles;
import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.Topic;

/**
 * A name or a tag with what goes there and what comes back, for requests and for streams in both directions. Immutable.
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

    /**
     * Returns a call whose requests and replies are records, or of any other type that {@link Topic#of(String, Class)} takes.
     *
     * @throws IllegalArgumentException with the path and the cure, if a part of a type is not supported
     */
    public static <Q, R> CallTopic<Q, R> of(String name, Class<Q> request, Class<R> reply) {
        return of(name, MessageCodec.of(request), MessageCodec.of(reply));
    }

    /** As {@link #of(String, Class, Class)}, for a module that does not open its records: pass its {@code MethodHandles.lookup()}. */
    public static <Q, R> CallTopic<Q, R> of(
            String name, Class<Q> request, Class<R> reply, MethodHandles.Lookup lookup) {
        return of(name, MessageCodec.of(request, lookup), MessageCodec.of(reply, lookup));
    }

    /** Returns a call with a name, as {@link Topic#of(String, DssCodec)} takes it. */
    public static <Q, R> CallTopic<Q, R> of(String name, DssCodec<Q> request, DssCodec<R> reply) {
        return new CallTopic<>(Topic.of(name, whole(request)), Topic.of(name, whole(reply)));
    }

    /** As {@link #of(String, Class, Class)}, with a tag in place of a name. */
    public static <Q, R> CallTopic<Q, R> of(int tag, Class<Q> request, Class<R> reply) {
        return of(tag, MessageCodec.of(request), MessageCodec.of(reply));
    }

    /** Returns a call in plain mode. */
    public static <Q, R> CallTopic<Q, R> of(int tag, DssCodec<Q> request, DssCodec<R> reply) {
        return new CallTopic<>(Topic.of(tag, whole(request)), Topic.of(tag, whole(reply)));
    }

    /** Mapped, an array has the schema and the frame of its own that peers expect of a call. */
    private static <T> DssCodec<T> whole(DssCodec<T> codec) {
        return codec instanceof ArrayType ? codec.map(array -> array, array -> array) : codec;
    }

    /** Returns this call with a tag beside its name, which a peer of the last release needs, or with another tag. */
    public CallTopic<Q, R> withTag(int tag) {
        return new CallTopic<>(request.withTag(tag), reply.withTag(tag));
    }

    /** Returns this call with both directions in DSS, also where the compact encoding could be used. */
    public CallTopic<Q, R> withDssOnly() {
        return new CallTopic<>(request.withDssOnly(), reply.withDssOnly());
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
