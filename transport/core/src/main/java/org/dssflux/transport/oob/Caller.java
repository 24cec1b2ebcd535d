package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.RunningCall;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calls that can be made: to one {@link Peer}, or through an {@link OobClient} to whichever server it reaches. Thread-safe.
 *
 * <p>Nothing is sent until a result is subscribed to, and each subscription sends anew. Sources are subscribed to and
 * pulled on the connection's event loop, so one that blocks needs {@code subscribeOn}. Failures are
 * {@link StreamException}s, except that a source's own error, or a value that cannot be packed, comes back as it is:
 * an {@link IllegalArgumentException} for one that its type cannot hold, and a bare {@link DssException} for a message
 * above {@link Limits#maxFrameBytes}.
 *
 * <p>A call that is part of what a handler returns has no more time than that handler has left, unless it is a {@link #tell}.
 */
@CheckReturnValue
public abstract class Caller {
    /** Makes a call on one session. */
    interface Attempt<Q, V> {
        Publisher<V> on(Peer peer, Call<Q> call);
    }

    final Endpoint endpoint;
    private final CallHeaders headers;

    Caller(Endpoint endpoint, CallHeaders headers) {
        this.endpoint = endpoint;
        this.headers = headers;
    }

    /** Chooses the session. What it returns never throws at its subscriber, unless the attempt's publisher does. */
    abstract <Q, V> Publisher<V> run(Call<Q> call, Attempt<Q, V> attempt);

    /** Returns the peer of all its calls, if that is known beforehand. */
    @Nullable
    Peer onlyPeer() {
        return null;
    }

    private <Q, V> Publisher<V> start(Call<Q> call, Attempt<Q, V> attempt) {
        return endpoint.settings.outgoing.isEmpty() ? run(call, attempt) : OutgoingCall.intercept(this, call, attempt);
    }

    /**
     * Returns a view whose calls have these headers too, in place of any with their names. A call with headers fails at once
     * with {@code UNKNOWN_TOPIC} if the peer is plain, or of a release that knows none.
     *
     * @throws IllegalArgumentException if together they are too many or too long
     */
    public Caller withHeaders(CallHeaders more) {
        return new View(this, headers.with(more), false);
    }

    /** Returns a view whose calls inherit no handler's deadline: for one that is cached or shared, and so serves other callers too. */
    public Caller withOwnDeadlines() {
        return new View(this, headers, true);
    }

    private static final class View extends Caller {
        private final Caller target;
        private final boolean hasOwnDeadlines;

        View(Caller target, CallHeaders all, boolean hasOwnDeadlines) {
            super(target.endpoint, all);
            this.target = target;
            this.hasOwnDeadlines = hasOwnDeadlines;
        }

        @Override
        <Q, V> Publisher<V> run(Call<Q> call, Attempt<Q, V> attempt) {
            Publisher<V> result = target.run(call, attempt);
            return hasOwnDeadlines ? Flux.from(result).contextWrite(Call::withoutInheritedDeadline) : result;
        }

        @Override
        @Nullable
        Peer onlyPeer() {
            return target.onlyPeer();
        }
    }

    /**
     * Streams values to the peer, as fast as its handler asks for them. It completes when that handler has, after
     * the last value, and fails with its error. To a plain peer it completes when all is written to a live
     * connection. Cancelling cancels the source and the handler.
     */
    public <T> Mono<Void> send(Topic<T> topic, Publisher<? extends T> values) {
        return sendWithProgress(topic, values).then();
    }

    /**
     * As {@link #send(Topic, Publisher)}, and fails with {@code DEADLINE} if there is no result in time, which cancels the source and
     * the handler. A deadline of zero or less sends nothing.
     */
    public <T> Mono<Void> send(Topic<T> topic, Publisher<? extends T> values, Duration deadline) {
        return progress(stream(topic, values).within(deadline)).then();
    }

    /**
     * As {@link #send}, and emits the counts whenever they change, the final ones last. A slow subscriber gets only
     * the latest, and does not slow the stream.
     */
    public <T> Flux<Progress> sendWithProgress(Topic<T> topic, Publisher<? extends T> values) {
        return progress(stream(topic, values));
    }

    /** As {@link #sendWithProgress(Topic, Publisher)}, for a source that cannot be slowed. */
    public <T> Flux<Progress> sendWithProgress(Topic<T> topic, Publisher<? extends T> values, Overflow overflow) {
        return progress(stream(topic, values).with(overflow));
    }

    private <T> Flux<Progress> progress(Call<T> call) {
        return Flux.from(start(call, (peer, attempt) -> RunningCall.send(peer.session, attempt)));
    }

    /**
     * Sends a one-way message. Messages on one tag arrive in the order in which they were subscribed to, whether or
     * not the caller waits between them. It completes as {@link #send} does, and fails at once if too many bytes
     * wait already. Cancelling does not recall the message. One whose handler fails, or that the peer cannot
     * decode, fails alone.
     *
     * <p>To a dssflux peer, as part of what an {@link OobBuilder#onMessage onMessage} handler returns, it completes
     * once the message is queued, unless the queue is half full, and a later failure is logged. So handlers can
     * answer each other.
     */
    public <T> Mono<Void> tell(Topic<T> topic, T message) {
        return post(single(Call.Kind.MESSAGES, topic, message), message);
    }

    /**
     * As {@link #tell(Topic, Object)}, and fails with {@code DEADLINE} if there is no result in time. A message that was still
     * queued is then dropped, which {@code mayHaveRun()} tells; one that had left goes on.
     */
    public <T> Mono<Void> tell(Topic<T> topic, T message, Duration deadline) {
        return post(single(Call.Kind.MESSAGES, topic, message).within(deadline), message);
    }

    private <T> Mono<Void> post(Call<T> call, T message) {
        return Mono.fromDirect(start(call, (peer, attempt) -> peer.post(attempt, message)));
    }

    /**
     * Sends a request and emits its reply. It completes empty if the handler does, and fails with {@code TOPIC_MISMATCH}
     * if that gives several. The handler runs at most once, also across reconnects. Cancelling, or the deadline, cancels
     * it. A deadline of zero or less fails with {@code DEADLINE} and sends nothing.
     */
    public <Q, R> Mono<R> request(CallTopic<Q, R> topic, Q request, Duration deadline) {
        Publisher<R> reply = start(
                single(Call.Kind.REQUEST, topic.request(), request).within(deadline),
                (peer, attempt) -> RunningCall.request(peer.session, attempt, topic.reply()));
        // The reply waits for the interceptors, which would otherwise take a subscriber that has what it wanted for a
        // cancel.
        return endpoint.settings.outgoing.isEmpty()
                ? Mono.fromDirect(reply)
                : Guard.around(Flux.from(reply).singleOrEmpty());
    }

    /** Sends a request and emits its replies on demand, for as long as they last; there may be none. Cancelling cancels the handler. */
    public <Q, R> Flux<R> requestStream(CallTopic<Q, R> topic, Q request) {
        return exchange(topic, Mono.just(request));
    }

    /** As {@link #requestStream(CallTopic, Object)}, with a deadline for the last reply. That makes it a request, for which long-lived streams leave room. */
    public <Q, R> Flux<R> requestStream(CallTopic<Q, R> topic, Q request, Duration deadline) {
        return replies(
                topic, single(Call.Kind.REQUEST, topic.request(), request).within(deadline));
    }

    /**
     * Streams requests and emits the replies, each direction under its own backpressure. It ends when the replies
     * do, which cancels the requests if they have not ended. Cancelling cancels both and the handler.
     */
    public <Q, R> Flux<R> exchange(CallTopic<Q, R> topic, Publisher<? extends Q> requests) {
        return replies(topic, stream(topic.request(), requests));
    }

    /** As {@link #exchange(CallTopic, Publisher)}, with a deadline for the last reply, as in {@link #request}. */
    public <Q, R> Flux<R> exchange(CallTopic<Q, R> topic, Publisher<? extends Q> requests, Duration deadline) {
        return replies(topic, stream(topic.request(), requests).within(deadline));
    }

    private <Q, R> Flux<R> replies(CallTopic<Q, R> topic, Call<Q> call) {
        return Flux.from(start(
                call, (peer, attempt) -> Guard.around(RunningCall.exchange(peer.session, attempt, topic.reply()))));
    }

    private <T> Call<T> stream(Topic<T> topic, Publisher<? extends T> values) {
        return call(Call.Kind.STREAM, topic, values);
    }

    private <T> Call<T> single(Call.Kind kind, Topic<T> topic, T value) {
        return call(kind, topic, Mono.just(value));
    }

    private <T> Call<T> call(Call.Kind kind, Topic<T> topic, Publisher<? extends T> values) {
        if (topic.isAnyTag()) {
            throw new IllegalArgumentException("sending needs a tag; use Topic.frames(tag)");
        }
        return Call.<T>of(kind, topic, values).with(headers);
    }
}
