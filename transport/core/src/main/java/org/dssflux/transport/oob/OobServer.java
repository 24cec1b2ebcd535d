package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.SocketOwners;
import org.dssflux.transport.session.Guard;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/**
 * A daemon: it listens for peers, dials those it knows of, and keeps one session with each, whoever dialled.
 * Thread-safe.
 *
 * <pre>{@code
 * OobServer server = OobServer.create().onStream(STATS, (peer, stats) -> stats.concatMap(store::save).then()).bindNow();
 * }</pre>
 */
@CheckReturnValue
public final class OobServer implements GracefulCloseable {
    private final Endpoint endpoint;
    private final PeerTable peers;
    private final Acceptor acceptor;
    private final Network.Listener listener;
    private final ContactUri uri;
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private volatile boolean closing;

    private OobServer(
            Endpoint endpoint, PeerTable peers, Acceptor acceptor, Network.Listener listener, ContactUri uri) {
        this.endpoint = endpoint;
        this.peers = peers;
        this.acceptor = acceptor;
        this.listener = listener;
        this.uri = uri;
    }

    /** Returns a builder for a server on 127.0.0.1 and a free port. */
    public static Builder create() {
        return new Builder(Endpoint.defaults());
    }

    /** Returns what others need to connect. */
    public ContactUri uri() {
        return uri;
    }

    /** Returns this server's process name. */
    public ProcessName name() {
        return endpoint.name;
    }

    /** Returns the address that it is bound to. */
    public InetSocketAddress address() {
        return listener.address();
    }

    /** Returns how much of its {@linkplain Limits#withMaxMemoryBytes memory budget} is in use, for all peers together. */
    public long bytesHeld() {
        return endpoint.environment.bytesHeld();
    }

    /** Remembers where a process is, so that {@link #peer} and {@link #broadcast} can dial it. It does not connect. */
    public void learn(ContactUri uri) {
        learn(uri.name(), Contact.of(uri));
    }

    /** Remembers a file or {@code host:port} at which a process is to be found, now and after it restarts. */
    public void learn(ProcessName name, Contact contact) {
        if (name.equals(ContactUri.ANY_NAME)) {
            throw new IllegalArgumentException("learning needs a process name; OobClient.create().probe finds one");
        }
        peers.learn(name, contact);
    }

    /** Forgets what was learned of a process. A session with it goes on. */
    public void forget(ProcessName name) {
        peers.forget(name);
    }

    /**
     * Emits the peer of this name: over the session that there is, whoever opened it, or else over a new one. It
     * fails with a {@link PeerException}. Cancelling leaves the dial to those who share it.
     */
    public Mono<Peer> peer(ProcessName name) {
        return Guard.around(peers.peer(name));
    }

    /** Returns the peers that have a session now. */
    public List<Peer> peers() {
        return peers.connected();
    }

    /**
     * Emits the present peers as joined, and then each one that comes or goes. It completes when the server has shut
     * down, and fails if its subscriber falls 65,536 events behind. The subscriber must not block.
     */
    public Flux<PeerEvent> events() {
        return Guard.around(peers.events());
    }

    /**
     * Runs a request or a message against every connected or learned peer at once, and emits each one's outcome as
     * it comes. It completes by the deadline, and never fails. Cancelling cancels what is under way.
     */
    public <R> Flux<Outcome<R>> broadcast(Function<Peer, ? extends Mono<R>> action, Duration deadline) {
        return Guard.defer(() -> {
            Set<ProcessName> names = peers.names();
            return Flux.fromIterable(names).flatMap(name -> outcome(name, action, deadline), Math.max(1, names.size()));
        });
    }

    private <R> Mono<Outcome<R>> outcome(
            ProcessName name, Function<Peer, ? extends Mono<R>> action, Duration deadline) {
        AtomicBoolean reached = new AtomicBoolean();
        Mono<R> late = Mono.error(() -> new StreamException(
                StreamException.Reason.DEADLINE,
                0,
                "no result from " + name + " within " + deadline.toMillis() + " ms",
                reached.get(),
                Progress.NONE,
                null,
                name,
                null,
                null));
        // Schedulers count in nanoseconds, and add their clock to them.
        Duration bounded = Duration.ofNanos(Math.min(TimeUnit.NANOSECONDS.convert(deadline), Long.MAX_VALUE / 4));
        return peer(name)
                .doOnNext(peer -> reached.set(true))
                .<R>flatMap(peer -> Mono.fromDirect(Guard.<R>defer(() -> action.apply(peer))))
                .timeout(bounded, late, endpoint.environment.clock())
                .singleOptional()
                .map(reply -> new Outcome<>(name, reply, Optional.empty()))
                .onErrorResume(error -> Mono.just(new Outcome<>(name, Optional.empty(), Optional.of(error))));
    }

    /** Returns {@link #shutdown(Duration)} with the deadline of {@link Limits#closeTimeout}. */
    @Override
    public Mono<Void> shutdown() {
        return shutdown(endpoint.settings.limits.closeTimeout());
    }

    /**
     * Takes no new peers or streams, lets those in flight finish for at most {@code grace}, and then stops listening.
     * Batch handlers then get the close timeout to store what was delivered.
     * Cancelling does not stop it.
     */
    public Mono<Void> shutdown(Duration grace) {
        return Mono.defer(() -> {
            closing = true;
            // The port stays open to the end, because a stream in flight may need to reconnect.
            peers.close(grace)
                    .then(listener.close())
                    .then(endpoint.environment.batchesFinished(any -> true))
                    .doFinally(signal -> {
                        acceptor.closeHandshakes();
                        closed.tryEmitEmpty();
                    })
                    .onErrorComplete()
                    .subscribe();
            return onClose();
        });
    }

    /** Completes once the server has shut down. */
    @Override
    public Mono<Void> onClose() {
        return Guard.around(closed.asMono());
    }

    /** Begins to shut down with no grace, failing what is in flight, and returns. {@link #onClose} tells the end. */
    @Override
    public void dispose() {
        shutdown(Duration.ZERO).subscribe();
    }

    /** Tells whether a shutdown has begun. */
    @Override
    public boolean isDisposed() {
        return closing;
    }

    /** A server's handlers and settings. Immutable. */
    public static final class Builder extends OobBuilder<Builder> {
        private Builder(Settings settings) {
            super(settings);
        }

        @Override
        Builder with(Consumer<Settings> change) {
            return new Builder(settings.with(change));
        }

        /** Sets the address to listen on. Beyond loopback and without TLS, anyone who can reach it is a peer, and a warning is logged. */
        public Builder host(String host) {
            return with(next -> next.host = Objects.requireNonNull(host));
        }

        /**
         * Admits a caller without a verified certificate only if it is on this host, and the kernel says that its socket is
         * this user's or root's. Others get {@code REFUSED}, and the log names them. With TLS, callers from other hosts are
         * left to its context. That takes Linux: on any other system
         * {@link #bind} fails.
         */
        public Builder sameUserOnly() {
            return with(next -> next.sameUserOnly = true);
        }

        /**
         * Sets the port; 0 takes a free one. With any other, a server that has no {@link #name} gets one that follows from its
         * address and its user, and so keeps its URI across restarts.
         */
        public Builder port(int port) {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException("a port must be 0 to 65535, but is " + port);
            }
            return with(next -> next.port = port);
        }

        /** Sets the {@code host} or {@code host:port} in the URI, for a server that others reach under another address. */
        public Builder advertise(String address) {
            return with(next -> next.advertised = Advertised.parse(address));
        }

        /**
         * Starts a server for each subscription, or fails with a {@link DssException} if it cannot listen. Cancelling
         * before it is emitted disposes of it.
         */
        public Mono<OobServer> bind() {
            return Mono.defer(() -> settings.name == null && settings.port != 0
                            ? AddressName.of(settings)
                                    .flatMap(name -> name(name).start())
                            : start())
                    .doOnDiscard(OobServer.class, OobServer::dispose)
                    .onErrorStop();
        }

        /**
         * As {@link #bind}, and blocks until it listens.
         *
         * @throws IllegalStateException on a thread that must not block, such as an event loop
         */
        @CanIgnoreReturnValue
        public OobServer bindNow() {
            // block() would subscribe before it throws, and leave a server that nobody can close.
            if (Schedulers.isInNonBlockingThread()) {
                throw new IllegalStateException("bindNow blocks, which this thread must not; use bind");
            }
            return Objects.requireNonNull(bind().block());
        }

        private Mono<OobServer> start() {
            if (settings.tls.client() != null && settings.tls.server() == null) {
                throw new IllegalArgumentException("a server needs an SslContext from SslContextBuilder.forServer()");
            }
            Endpoint endpoint = new Endpoint(settings, true);
            InetSocketAddress address = InetSocketAddress.createUnresolved(settings.host, settings.port);
            return endpoint.network
                    .resolve(address)
                    .onErrorMap(PeerException.class, e -> Locator.at(address, e))
                    .zipWith(
                            settings.sameUserOnly
                                    ? SocketOwners.ofThisHost().singleOptional()
                                    : Mono.just(Optional.<SocketOwners>empty()),
                            (found, owners) -> listen(endpoint, found.get(0), owners.orElse(null)))
                    .flatMap(Function.identity());
        }

        private Mono<OobServer> listen(Endpoint endpoint, InetSocketAddress address, @Nullable SocketOwners owners) {
            PeerTable peers = new PeerTable(endpoint);
            Acceptor acceptor = new Acceptor(endpoint, peers, owners);
            return endpoint.network.listen(address, acceptor::accept).map(listener -> {
                ContactUri uri =
                        new ContactUri(endpoint.name, Advertised.of(settings.advertised, address, listener.address()));
                if (settings.tls.server() == null
                        && !settings.sameUserOnly
                        && !address.getAddress().isLoopbackAddress()) {
                    Loggers.getLogger(OobServer.class)
                            .warn(
                                    "Listening on {} without TLS: anyone who can reach the port can connect, under any name",
                                    Link.describe(listener.address()));
                }
                return new OobServer(endpoint, peers, acceptor, listener, uri);
            });
        }
    }
}
