package org.dssflux.transport.session;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Overflow;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;

/**
 * What a caller asks for.
 *
 * @param values what to send, unless that is packed already
 * @param frames messages that are packed already
 * @param optionalHeaders headers that are left out where they cannot go
 * @param asksFirst whether the source is to be left alone until the peer has accepted the call
 */
public record Call<Q>(
        Kind kind,
        Topic<Q> topic,
        Publisher<? extends Q> values,
        List<ByteBuffer> frames,
        @Nullable Overflow overflow,
        @Nullable Duration deadline,
        CallHeaders headers,
        CallHeaders optionalHeaders,
        boolean asksFirst) {
    /** How long a call is expected to last, which decides whose places and memory it takes. */
    public enum Kind {
        /** It may go on for ever. */
        STREAM,
        /** It ends soon. */
        REQUEST,
        /** As a request. Its messages were accepted earlier, so they also go while the session is closing. */
        MESSAGES
    }

    /** Returns a call with no deadline. */
    public static <Q> Call<Q> of(Kind kind, Topic<Q> topic, Publisher<? extends Q> values) {
        return new Call<>(
                kind,
                topic,
                Objects.requireNonNull(values, "values"),
                List.of(),
                null,
                null,
                CallHeaders.NONE,
                CallHeaders.NONE,
                false);
    }

    static <Q> Call<Q> ofFrames(Topic<Q> topic, List<ByteBuffer> frames) {
        return new Call<>(
                Kind.MESSAGES, topic, Flux.empty(), frames, null, null, CallHeaders.NONE, CallHeaders.NONE, false);
    }

    /** Returns this call for a source that cannot be slowed. */
    public Call<Q> with(Overflow policy) {
        return new Call<>(
                kind,
                topic,
                values,
                frames,
                Objects.requireNonNull(policy, "overflow"),
                deadline,
                headers,
                optionalHeaders,
                asksFirst);
    }

    /** Returns this call with a deadline for its result. */
    public Call<Q> within(Duration limit) {
        return new Call<>(
                kind,
                topic,
                values,
                frames,
                overflow,
                Objects.requireNonNull(limit, "deadline"),
                headers,
                optionalHeaders,
                asksFirst);
    }

    /** Returns this call with these headers. */
    public Call<Q> with(CallHeaders all) {
        return all.equals(headers)
                ? this
                : new Call<>(kind, topic, values, frames, overflow, deadline, all, optionalHeaders, asksFirst);
    }

    /** Returns this call with these optional headers. */
    public Call<Q> withOptional(CallHeaders optional) {
        return optional.equals(optionalHeaders)
                ? this
                : new Call<>(kind, topic, values, frames, overflow, deadline, headers, optional, asksFirst);
    }

    /** Returns this call with what is left of its deadline after that time. */
    public Call<Q> after(long nanos) {
        return deadline == null || deadline.isNegative() ? this : within(deadline.minusNanos(nanos));
    }

    /** Returns a context in which calls inherit no handler's deadline. */
    public static Context withoutInheritedDeadline(Context context) {
        return context.delete(HandlerDeadline.class);
    }

    /** Returns the headers for a peer that knows them. */
    CallHeaders allHeaders() {
        try {
            return optionalHeaders.with(headers);
        } catch (IllegalArgumentException tooMany) {
            return headers;
        }
    }

    /** Returns this call with a source that is subscribed to only once the peer has accepted it, if the peer can say so. */
    public Call<Q> askingFirst(Publisher<? extends Q> source) {
        return new Call<>(kind, topic, source, frames, overflow, deadline, headers, optionalHeaders, true);
    }

    static boolean hasPassed(Duration deadline) {
        return deadline.isNegative() || deadline.isZero();
    }

    boolean isShort() {
        return kind != Kind.STREAM;
    }
}
