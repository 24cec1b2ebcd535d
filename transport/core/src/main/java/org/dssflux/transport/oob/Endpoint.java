package org.dssflux.transport.oob;

import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.TcpNetwork;
import org.dssflux.transport.session.Environment;
import org.dssflux.transport.session.Logs;
import org.dssflux.transport.session.Session;
import org.dssflux.transport.session.Signal;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** One running server or client: its name, and what its sessions share. */
final class Endpoint {
    /** Unlike the default one, this generator reads no file once it is seeded, so event loops may use it. */
    private static final SecureRandom RANDOM = seededRandom();

    final Settings settings;
    final Environment environment;
    final Network network;
    final ProcessName name;
    final Signal.Terms terms;
    final boolean listens;

    Endpoint(Settings settings, boolean listens) {
        this.settings = settings;
        this.listens = listens;
        this.environment = new Environment(
                settings.limits, settings.allocator, settings.timerScheduler, settings.handlerScheduler);
        this.network = settings.network.apply(
                new TcpNetwork(settings.loops, settings.tls, settings.allocator, settings.socketBufferBytes));
        this.name = settings.name != null ? settings.name : randomName(listens);
        this.terms = Signal.Terms.of(RANDOM.nextLong(), settings.limits);
    }

    /** Seeds the generator on the calling thread, which is rarely a loop's when a builder is made. */
    static Settings defaults() {
        return new Settings();
    }

    private static SecureRandom seededRandom() {
        try {
            SecureRandom random = SecureRandom.getInstance("DRBG");
            random.nextLong();
            return random;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A server gets local job 0 and vpid 0, which mpirun expects of whatever stands in for ompi-server. */
    private static ProcessName randomName(boolean listens) {
        return new ProcessName(RANDOM.nextLong(2, 0xFFFE) << 16, listens ? 0 : RANDOM.nextLong(1, Integer.MAX_VALUE));
    }

    static Bytes newToken() {
        byte[] token = new byte[16];
        RANDOM.nextBytes(token);
        return Bytes.copyOf(token);
    }

    /** Returns our name towards a peer. An unnamed client avoids the peer's family: such a name can crash mpirun. */
    ProcessName nameTowards(ProcessName peer) {
        boolean clash = settings.name == null && !listens && name.family() == peer.family();
        return clash ? new ProcessName(name.jobid() ^ 0x1_0000, name.vpid()) : name;
    }

    boolean accepts(PeerIdentity identity) {
        try {
            return settings.accepts.test(identity);
        } catch (Throwable thrown) {
            Logs.warn("Refusing " + identity + ": the rule failed", thrown);
            return false;
        }
    }

    static PeerIdentity identify(Link link, Ends ends) {
        return new PeerIdentity(
                ends.remote(), link.wire().remoteAddress(), link.wire().certificate());
    }

    /** Starts a session, and returns its peer. */
    Peer start(Session session, PeerIdentity identity) {
        Peer peer = new Peer(session, identity, this);
        session.serve((tag, topicName) -> settings.handlers.route(tag, topicName, peer));
        for (Consumer<Peer> listener : settings.peerListeners) {
            try {
                listener.accept(peer);
            } catch (Throwable thrown) {
                Logs.warn("A listener failed on the session with " + identity, thrown);
            }
        }
        return peer;
    }

    /**
     * Connects and shakes hands. The link is closed unless the handshake emits, also if it is made just as the
     * subscriber cancels, when an operator would drop it.
     */
    <T> Mono<T> dial(InetSocketAddress address, Function<Link, Mono<T>> handshake) {
        return Mono.using(
                Disposables::swap,
                cleanUp -> inTime(network.dial(address).map(Link::over).doOnNext(link -> cleanUp.update(link::close)))
                        .flatMap(handshake)
                        .doOnNext(result -> cleanUp.replace(null)),
                Disposable::dispose);
    }

    /** Fails a step of a handshake that takes too long. */
    <T> Mono<T> inTime(Mono<T> step) {
        Duration timeout = settings.limits.handshakeTimeout();
        Mono<T> late = Mono.error(
                () -> new PeerException(PeerException.Reason.SILENT, "no answer within " + timeout.toMillis() + " ms"));
        // As a value, a failure that races with a cancel is dropped quietly instead of being logged as a bug.
        return step.materialize()
                .timeout(timeout, late.materialize(), environment.clock())
                .dematerialize();
    }
}
