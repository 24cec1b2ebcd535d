package org.dssflux.transport.oob;

import java.time.Duration;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Subject;
import org.jspecify.annotations.Nullable;
import reactor.core.Fuseable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One subscription to a call of an {@link OobClient}, which goes from session to session until a handler may have seen it. */
final class RepeatedCall<Q, V> {
    /** Ends a call among servers that all take a session and then refuse its calls. */
    private static final int MAX_REPEATS = 16;

    private final ClientSessions sessions;
    private final Call<Q> call;
    private final Caller.Attempt<Q, V> attempt;
    private final long beganNanos;

    /** What was taken from a source cannot be had again, so that ends the repeating. */
    private volatile boolean sourceIsUsed;

    RepeatedCall(ClientSessions sessions, Call<Q> call, Caller.Attempt<Q, V> attempt) {
        this.sessions = sessions;
        this.call = call.values() instanceof Fuseable.ScalarCallable
                ? call
                : call.askingFirst(Flux.defer(() -> {
                    sourceIsUsed = true;
                    return call.values();
                }));
        this.attempt = attempt;
        this.beganNanos = sessions.nanos();
    }

    Flux<V> start() {
        return sessions.isClosing() ? Flux.error(notSent(Reason.CLOSED, "the client is closed", null)) : tryNext(0);
    }

    private Flux<V> tryNext(int repeats) {
        Peer ready = sessions.ready();
        if (ready != null) {
            return on(ready, repeats == 0 ? call : rest(), repeats);
        }
        Mono<Peer> next = sessions.next().onErrorMap(PeerException.class, this::unreached);
        Duration left = rest().deadline();
        if (left != null && left.compareTo(sessions.patience()) <= 0) {
            next = left.isNegative() || left.isZero()
                    ? Mono.error(this::late)
                    : next.timeout(left, Mono.error(this::late), sessions.clock());
        }
        return next.flatMapMany(peer -> on(peer, rest(), repeats));
    }

    private Flux<V> on(Peer peer, Call<Q> current, int repeats) {
        return Flux.from(attempt.on(peer, current))
                .onErrorResume(error -> repeats < MAX_REPEATS && mayRepeat(peer, error), error -> tryNext(repeats + 1));
    }

    private boolean mayRepeat(Peer peer, Throwable error) {
        return error instanceof StreamException failure
                && !failure.mayHaveRun()
                && (failure.reason() == Reason.CLOSED || failure.reason() == Reason.PEER_LOST)
                && peer.isLeaving()
                && !sourceIsUsed;
    }

    /** Returns the call with what is left of its deadline. */
    private Call<Q> rest() {
        return call.after(sessions.nanos() - beganNanos);
    }

    private StreamException late() {
        PeerException last = sessions.lastFailure();
        return notSent(
                Reason.DEADLINE,
                "no server before the deadline" + (last == null ? "" : ": " + last.getMessage()),
                last);
    }

    private StreamException unreached(PeerException cause) {
        Reason reason = sessions.isClosing()
                ? Reason.CLOSED
                : cause.reason() == PeerException.Reason.BUSY ? Reason.BUSY : Reason.PEER_LOST;
        return notSent(reason, String.valueOf(cause.getMessage()), cause);
    }

    private StreamException notSent(Reason reason, String message, @Nullable PeerException cause) {
        return Subject.of(null, call.topic()).make(reason, 0, message, false, Progress.NONE, cause);
    }
}
