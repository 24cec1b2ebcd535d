package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.Objects;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.Limits;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.PeerMetrics;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.Mailbox;
import org.dssflux.transport.session.RunningCall;
import org.dssflux.transport.session.Session;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Another process, for as long as the session with it lasts. With a dssflux peer that outlives any one connection;
 * with a {@linkplain #isPlain plain} one it is the connection. Thread-safe.
 *
 * <p>Nothing is sent until a result is subscribed to, and each subscription sends anew. Sources are subscribed to and
 * pulled on the connection's event loop, so one that blocks needs {@code subscribeOn}. Failures are
 * {@link StreamException}s, except that a source's own error, or a value that cannot be packed, comes back as it is:
 * an {@link IllegalArgumentException} for one that its type cannot hold, and a bare {@link DssException} for a message
 * above {@link Limits#maxFrameBytes}.
 */
@CheckReturnValue
public final class Peer implements GracefulCloseable {
    final Session session;
    private final PeerIdentity identity;
    final Limits limits;
    private final Mailbox mailbox;
    private volatile boolean closing;

    Peer(Session session, PeerIdentity identity, Limits limits) {
        this.session = session;
        this.identity = identity;
        this.limits = limits;
        this.mailbox = new Mailbox(session);
    }

    /** Returns the peer's process name. */
    public ProcessName name() {
        return identity.name();
    }

    /** Returns the name by which the peer knows this process. */
    public ProcessName localName() {
        return session.ends().local();
    }

    /** Returns the peer's name, address and certificate. */
    public PeerIdentity identity() {
        return identity;
    }

    /** Tells whether it speaks only Open MPI's own protocol, with no streams, requests or resumption. */
    public boolean isPlain() {
        return !session.ends().speaksStreams();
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
        return RunningCall.send(session, stream(topic, values).within(deadline)).then();
    }

    /**
     * As {@link #send}, and emits the counts whenever they change, the final ones last. A slow subscriber gets only
     * the latest, and does not slow the stream.
     */
    public <T> Flux<Progress> sendWithProgress(Topic<T> topic, Publisher<? extends T> values) {
        return RunningCall.send(session, stream(topic, values));
    }

    /** As {@link #sendWithProgress(Topic, Publisher)}, for a source that cannot be slowed. */
    public <T> Flux<Progress> sendWithProgress(Topic<T> topic, Publisher<? extends T> values, Overflow overflow) {
        return RunningCall.send(session, stream(topic, values).with(overflow));
    }

    private static <T> Call<T> stream(Topic<T> topic, Publisher<? extends T> values) {
        requireTag(topic);
        return Call.of(Call.Kind.STREAM, topic, values);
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
        return post(topic, message, null);
    }

    /**
     * As {@link #tell(Topic, Object)}, and fails with {@code DEADLINE} if there is no result in time. A message that was still
     * queued is then dropped, which {@code mayHaveRun()} tells; one that had left goes on.
     */
    public <T> Mono<Void> tell(Topic<T> topic, T message, Duration deadline) {
        return post(topic, message, Objects.requireNonNull(deadline, "deadline"));
    }

    private <T> Mono<Void> post(Topic<T> topic, T message, @Nullable Duration deadline) {
        requireTag(topic);
        Objects.requireNonNull(message, "message");
        return Guard.around(Mono.<Void>create(sink -> {
            if (closing) {
                throw session.subject(topic)
                        .notSent(
                                StreamException.Reason.CLOSED,
                                session.isEnded() ? "the session is closed" : "the session is being closed");
            }
            mailbox.post(topic, message, deadline, sink);
        }));
    }

    /**
     * Sends a request and emits its reply. It completes empty if the handler does, and fails with {@code TOPIC_MISMATCH}
     * if that gives several. The handler runs at most once, also across reconnects. Cancelling, or the deadline, cancels
     * it. A deadline of zero or less fails with {@code DEADLINE} and sends nothing.
     */
    public <Q, R> Mono<R> request(CallTopic<Q, R> topic, Q request, Duration deadline) {
        return replies(topic, request, deadline)
                .reduce((first, second) -> {
                    throw session.subject(topic.request())
                            .failure(
                                    StreamException.Reason.TOPIC_MISMATCH,
                                    "expected one reply, found several; use requestStream",
                                    true,
                                    Progress.NONE);
                })
                .as(Guard::around);
    }

    /** Sends a request and emits its replies on demand, for as long as they last; there may be none. Cancelling cancels the handler. */
    public <Q, R> Flux<R> requestStream(CallTopic<Q, R> topic, Q request) {
        return exchange(topic, Mono.just(request));
    }

    /** As {@link #requestStream(CallTopic, Object)}, with a deadline for the last reply. That makes it a request, for which long-lived streams leave room. */
    public <Q, R> Flux<R> requestStream(CallTopic<Q, R> topic, Q request, Duration deadline) {
        return Guard.around(replies(topic, request, deadline));
    }

    private <Q, R> Flux<R> replies(CallTopic<Q, R> topic, Q request, Duration deadline) {
        return RunningCall.exchange(
                session,
                Call.of(Call.Kind.REQUEST, topic.request(), Mono.just(request)).within(deadline),
                topic.reply());
    }

    /**
     * Streams requests and emits the replies, each direction under its own backpressure. It ends when the replies
     * do, which cancels the requests if they have not ended. Cancelling cancels both and the handler.
     */
    public <Q, R> Flux<R> exchange(CallTopic<Q, R> topic, Publisher<? extends Q> requests) {
        return Guard.around(RunningCall.exchange(session, stream(topic.request(), requests), topic.reply()));
    }

    /** As {@link #exchange(CallTopic, Publisher)}, with a deadline for the last reply, as in {@link #request}. */
    public <Q, R> Flux<R> exchange(CallTopic<Q, R> topic, Publisher<? extends Q> requests, Duration deadline) {
        return Guard.around(
                RunningCall.exchange(session, stream(topic.request(), requests).within(deadline), topic.reply()));
    }

    private static void requireTag(Topic<?> topic) {
        if (topic.isAnyTag()) {
            throw new IllegalArgumentException("sending needs a tag; use Topic.frames(tag)");
        }
    }

    /** Tells whether the peer is connected, is being reconnected or has ended, and since when. */
    public PeerState state() {
        return session.peerState();
    }

    /**
     * Emits the present {@link #state} and then each change, and completes after the session has ended. A slow subscriber gets
     * only the latest. The subscriber must not block.
     */
    public Flux<PeerState> states() {
        return session.peerStates();
    }

    /** Returns the counters as they are now. */
    public PeerMetrics metrics() {
        return session.metrics();
    }

    /** Returns {@link #shutdown(Duration)} with the deadline of {@link Limits#closeTimeout}. */
    @Override
    public Mono<Void> shutdown() {
        return shutdown(limits.closeTimeout());
    }

    /**
     * Takes no new streams, lets those in flight finish for at most {@code grace}, and says goodbye. With a plain
     * peer it ends the output and reads to the end, so that nothing written is destroyed. It completes when the
     * session is over, and fails with a {@link PeerException} if the peer is lost meanwhile. Cancelling does not stop it.
     *
     * <p>A handler must not wait for this, which waits for that handler until {@code grace} is over. It may subscribe
     * and return.
     */
    public Mono<Void> shutdown(Duration grace) {
        return Mono.defer(() -> {
            boolean wasOver = session.isEnded();
            beginClose(grace);
            return (wasOver ? onClose().onErrorComplete() : onClose()).then(session.onBatchesFinished());
        });
    }

    void beginClose(Duration grace) {
        closing = true;
        session.close(grace);
    }

    /** Completes when either side has closed the session, and fails with a {@link PeerException} if it ends otherwise. */
    @Override
    public Mono<Void> onClose() {
        return session.onClose();
    }

    /** Ends the session at once, failing what is in flight. A real daemon can die of that: prefer {@link #shutdown()}. */
    @Override
    public void dispose() {
        closing = true;
        session.fail(new PeerException(PeerException.Reason.CLOSED, "the session was closed"));
    }

    /** Tells whether the session is over, however it ended. */
    @Override
    public boolean isDisposed() {
        return session.isEnded();
    }

    @Override
    public String toString() {
        return "Peer[" + identity + "]";
    }
}
