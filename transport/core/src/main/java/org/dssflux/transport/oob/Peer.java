package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.PeerMetrics;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.Mailbox;
import org.dssflux.transport.session.Session;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Another process, for as long as the session with it lasts. With a dssflux peer that outlives any one connection;
 * with a {@linkplain #isPlain plain} one it is the connection. Thread-safe.
 */
@CheckReturnValue
public final class Peer extends Caller implements GracefulCloseable {
    final Session session;
    private final PeerIdentity identity;
    final Limits limits;
    private final Mailbox mailbox;
    private volatile boolean closing;

    Peer(Session session, PeerIdentity identity, Endpoint endpoint) {
        super(endpoint, endpoint.settings.headers);
        this.session = session;
        this.identity = identity;
        this.limits = endpoint.settings.limits;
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

    @Override
    <Q, V> Publisher<V> run(Call<Q> call, Attempt<Q, V> attempt) {
        return attempt.on(this, call);
    }

    @Override
    Peer onlyPeer() {
        return this;
    }

    <T> Mono<Void> post(Call<T> call, T message) {
        return Guard.around(Mono.<Void>create(sink -> {
            if (closing) {
                throw session.subject(call.topic())
                        .notSent(
                                StreamException.Reason.CLOSED,
                                session.isEnded() ? "the session is closed" : "the session is being closed");
            }
            mailbox.post(call, message, sink);
        }));
    }

    /** Tells whether either side is known to take no more calls. */
    boolean isLeaving() {
        return closing || session.isClosing() || session.isPeerClosing();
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

    /**
     * Completes when this side begins to shut the session down, so that a handler of a long stream can finish within the
     * grace, and at the latest when the session ends. The subscriber must not block.
     */
    public Mono<Void> onShutdown() {
        return session.onClosing();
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
