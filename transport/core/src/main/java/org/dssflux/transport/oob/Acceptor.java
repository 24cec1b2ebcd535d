package org.dssflux.transport.oob;

import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.SocketOwners;
import org.dssflux.transport.link.Wire;
import org.dssflux.transport.session.Faults;
import org.dssflux.transport.session.Handshake;
import org.dssflux.transport.session.PlainSession;
import org.dssflux.transport.session.Session;
import org.dssflux.transport.session.Signal;
import org.dssflux.transport.session.StreamSession;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.Logger;
import reactor.util.Loggers;

/** Takes each incoming connection through its handshake, under a deadline, so that a bad one harms only itself. */
final class Acceptor {
    private static final Logger LOG = Loggers.getLogger(Acceptor.class);

    /** Far more than an honest caller needs. */
    private static final long PROTECTED_MILLIS = 1000;

    private final Endpoint endpoint;
    private final PeerTable peers;

    /** Null if any user may call. */
    private final @Nullable SocketOwners owners;

    /** When each began, the oldest first. */
    private final Map<Link, Long> inHandshake = new LinkedHashMap<>();

    Acceptor(Endpoint endpoint, PeerTable peers, @Nullable SocketOwners owners) {
        this.endpoint = endpoint;
        this.owners = owners;
        this.peers = peers;
    }

    void accept(Wire wire) {
        Link link = Link.over(wire);
        Link surplus = register(link);
        if (surplus != null) {
            LOG.debug(
                    "Dropping a connection from {}: too many handshakes",
                    surplus.wire().remoteAddress());
            surplus.close();
        }
        if (!link.equals(surplus)) {
            shakeHands(link);
        }
    }

    private void shakeHands(Link link) {
        Mono<Boolean> taken = Handshake.answer(link, endpoint.name, endpoint.settings.offersStreams)
                .flatMap(caller -> caller.ends().speaksStreams() ? streams(caller) : plain(caller))
                .defaultIfEmpty(false);
        endpoint.inTime(taken.flatMap(kept -> kept ? Mono.<Void>empty() : link.finish()))
                .doFinally(signal -> unregister(link))
                .subscribe(null, error -> {
                    LOG.debug("Dropping a connection from {}: {}", link.wire().remoteAddress(), describe(error));
                    link.close();
                });
    }

    /** Returns the link that must go for lack of room: one that dawdles, so that idle callers cannot lock others out. */
    private synchronized @Nullable Link register(Link link) {
        long now = endpoint.environment.clock().now(TimeUnit.MILLISECONDS);
        Link surplus = null;
        if (inHandshake.size() >= endpoint.settings.limits.maxSessions()) {
            Map.Entry<Link, Long> oldest = inHandshake.entrySet().iterator().next();
            if (now - oldest.getValue() < PROTECTED_MILLIS) {
                return link;
            }
            surplus = oldest.getKey();
            inHandshake.remove(surplus);
        }
        inHandshake.put(link, now);
        return surplus;
    }

    private synchronized void unregister(Link link) {
        inHandshake.remove(link);
    }

    private synchronized List<Link> handshakes() {
        return List.copyOf(inHandshake.keySet());
    }

    /** A violation's message may quote the caller's bytes, and a token among them. */
    private static String describe(Throwable error) {
        if (error instanceof PeerException failure) {
            return failure.reason() == Reason.PROTOCOL ? "a malformed handshake" : String.valueOf(failure.getMessage());
        }
        return Faults.forLog(error);
    }

    /** Emits whether a session has taken the link. */
    private Mono<Boolean> plain(Handshake.Caller caller) {
        return admit(caller, null, () -> {
            caller.accept();
            return new PlainSession(endpoint.environment, caller.link(), caller.ends());
        });
    }

    private Mono<Boolean> streams(Handshake.Caller caller) {
        return caller.awaitHello()
                .flatMap(hello -> admit(
                        caller,
                        hello,
                        () -> StreamSession.accepted(
                                endpoint.environment, caller.link(), caller.ends(), hello, endpoint.terms)));
    }

    private Mono<Boolean> admit(Handshake.Caller caller, Signal.@Nullable Hello hello, Supplier<Session> session) {
        PeerIdentity identity = Endpoint.identify(caller.link(), caller.ends());
        return checkUser(caller.link(), identity)
                .then(checkRule(identity))
                .then(peers.admit(new PeerTable.Applicant(identity, hello, caller.link(), session)))
                .thenReturn(true)
                .onErrorResume(PeerException.class, refusal -> {
                    logRefusal(identity, refusal);
                    caller.refuse(refusal);
                    return Mono.just(false);
                });
    }

    private Mono<Void> checkUser(Link link, PeerIdentity identity) {
        Optional<InetSocketAddress> called = link.wire().localAddress();
        if (owners == null || called.isEmpty() || identity.certificate().isPresent()) {
            return Mono.empty();
        }
        // Whom to admit from other hosts is for the TLS context to say, if there is one.
        Mono<Boolean> isUpToUs = endpoint.settings.tls.server() == null
                ? Mono.just(true)
                : SocketOwners.isOnThisHost(identity.address(), called.get());
        return isUpToUs.flatMap(applies -> applies ? owners.stranger(identity.address(), called.get()) : Mono.empty())
                .flatMap(who -> Mono.error(new PeerException(
                        Reason.REFUSED, endpoint.name + " admits only its own user and root, not " + who)));
    }

    private Mono<Void> checkRule(PeerIdentity identity) {
        return Mono.defer(() -> endpoint.accepts(identity)
                ? Mono.empty()
                : Mono.error(new PeerException(Reason.REFUSED, endpoint.name + " does not accept " + identity.name())));
    }

    private static void logRefusal(PeerIdentity identity, PeerException refusal) {
        if (refusal.reason() == Reason.CLOSED || refusal.reason() == Reason.RESTARTED) {
            LOG.debug("Refusing {}: {}", identity, refusal.getMessage());
        } else {
            LOG.warn("Refusing {}: {}", identity, refusal.getMessage());
        }
    }

    void closeHandshakes() {
        handshakes().forEach(Link::close);
    }
}
