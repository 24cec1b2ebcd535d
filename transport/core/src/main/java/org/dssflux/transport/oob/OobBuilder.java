package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.Batching;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.KeyFile;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.TlsFiles;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.NetworkBridge;
import org.dssflux.transport.link.Tls;
import org.dssflux.transport.session.Batches;
import org.dssflux.transport.session.Faults;
import org.dssflux.transport.session.Inbox;
import org.dssflux.transport.session.Mailbox;
import org.dssflux.transport.session.Route;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.netty.resources.LoopResources;

/**
 * The handlers and settings that servers and clients have in common, since either end may open a stream. A builder
 * is immutable: each method returns a new one. A name or a tag takes one handler; a second is an {@link IllegalArgumentException}.
 *
 * <p>Handlers run on the connection's event loop and must not block, unless {@link #handlerScheduler} is set. A
 * handler is cancelled when its caller cancels. Whatever it throws harms nothing else: the caller gets {@code FAILED}
 * and an id, under which this side logs the exception. Only the text of {@link StreamException#application} crosses the wire.
 *
 * @param <B> the builder's own type
 */
@CheckReturnValue
public abstract class OobBuilder<B extends OobBuilder<B>> {
    static {
        NetworkBridge.open((builder, replacement) -> ((OobBuilder<?>) builder).network(replacement));
    }

    final Settings settings;

    OobBuilder(Settings settings) {
        this.settings = settings;
    }

    abstract B with(Consumer<Settings> change);

    /**
     * Handles each stream that a peer {@linkplain Peer#send sends} on a topic. The sender's result is that of the
     * handler's publisher, so it should complete once the values are dealt with. {@link Topic#frames()} takes
     * every tag that has no handler of its own.
     *
     * <p>A plain peer has one stream for each handler, from its first frame to the end of the connection. If the
     * handler ends sooner, the connection is closed.
     */
    public final <T> B onStream(Topic<T> topic, BiFunction<Peer, Inbound<T>, ? extends Publisher<Void>> handler) {
        return onValues(topic, handler);
    }

    /**
     * Handles {@linkplain Peer#tell one-way messages}: those from one peer one at a time and in order. A handler's error
     * fails that message's {@code tell}, and the next message follows; a {@link Peer#send} ends there. A plain peer cannot be
     * told, so its failed message is only logged. A handler may return a {@link Peer#tell} of its own.
     */
    public final <T> B onMessage(Topic<T> topic, BiFunction<Peer, T, ? extends Publisher<Void>> handler) {
        return onValues(topic, (peer, messages) -> Mailbox.handle(messages, message -> handler.apply(peer, message)));
    }

    /** Returns {@link #onBatch(Topic, Batching, BiFunction)} with {@link Batching#defaults()}. */
    public final <T> B onBatch(Topic<T> topic, BiFunction<Peer, List<T>, ? extends Publisher<Void>> handler) {
        return onBatch(topic, Batching.defaults(), handler);
    }

    /**
     * Handles each stream in batches, and {@linkplain Inbound#confirm confirms} a batch once its publisher, and that of every
     * earlier one, has completed. A batch is never empty, and its list is the handler's own.
     *
     * <p>However the stream ends, the values that were delivered are handed over first. After a cancel they have the
     * {@linkplain Limits#closeTimeout close timeout} to be stored. A batch that fails ends the stream, and no later one starts.
     */
    public final <T> B onBatch(
            Topic<T> topic, Batching batching, BiFunction<Peer, List<T>, ? extends Publisher<Void>> handler) {
        Objects.requireNonNull(batching, "batching");
        return onValues(
                topic,
                (peer, values) -> Batches.handle(
                        values, batching, peer.limits.closeTimeout(), batch -> handler.apply(peer, batch)));
    }

    private <T> B onValues(Topic<T> topic, BiFunction<Peer, ? super Inbox<T>, ? extends Publisher<Void>> handler) {
        return with(next -> next.add(new HandlerTable.Handler<T, Void>(topic, null, Route.Kind.STREAM, handler)));
    }

    /** Answers each {@linkplain Peer#request request} with at most one reply. */
    public final <Q, R> B onRequest(CallTopic<Q, R> topic, BiFunction<Peer, Q, ? extends Mono<R>> handler) {
        return onCall(topic, Route.Kind.ONE_REPLY, withTheOnlyRequest(handler));
    }

    /** Answers each {@linkplain Peer#requestStream request} with a stream of replies. */
    public final <Q, R> B onRequestStream(CallTopic<Q, R> topic, BiFunction<Peer, Q, ? extends Publisher<R>> handler) {
        return onCall(topic, Route.Kind.ONE_REQUEST, withTheOnlyRequest(handler));
    }

    private static <Q, R> BiFunction<Peer, Inbound<Q>, Flux<R>> withTheOnlyRequest(
            BiFunction<Peer, Q, ? extends Publisher<R>> handler) {
        return (peer, requests) -> theOnly(requests).flatMapMany(request -> handler.apply(peer, request));
    }

    private static <Q> Mono<Q> theOnly(Inbound<Q> requests) {
        return requests.reduce((first, second) -> {
                    throw Faults.notOneRequest("several");
                })
                .switchIfEmpty(Mono.error(() -> Faults.notOneRequest("none")));
    }

    /** Handles each {@linkplain Peer#exchange stream in both directions}. It ends when the replies do. */
    public final <Q, R> B onExchange(
            CallTopic<Q, R> topic, BiFunction<Peer, Inbound<Q>, ? extends Publisher<R>> handler) {
        return onCall(topic, Route.Kind.STREAM, handler);
    }

    private <Q, R> B onCall(
            CallTopic<Q, R> topic, Route.Kind kind, BiFunction<Peer, Inbound<Q>, ? extends Publisher<R>> handler) {
        return with(next -> next.add(new HandlerTable.Handler<>(topic.request(), topic.reply(), kind, handler)));
    }

    /**
     * Sets this process's name. By default it is random, or follows from a server's fixed address. A server's is one of
     * only 65,532: among 36 such servers two share a name with a chance of 1%. So name the daemons of a cluster.
     */
    public final B name(ProcessName name) {
        return with(next -> next.name = Objects.requireNonNull(name));
    }

    /** Sets headers for every call that this side makes, to which {@link Caller#withHeaders} can add. */
    public final B headers(CallHeaders headers) {
        return with(next -> next.headers = Objects.requireNonNull(headers));
    }

    /** Adds an interceptor around every handler, whenever that was added. The first one added is the outermost. */
    public final B interceptIncoming(IncomingInterceptor interceptor) {
        return with(next -> next.incoming = plus(next.incoming, interceptor));
    }

    /** Adds an interceptor around every call that this side makes. The first one added is the outermost. */
    public final B interceptOutgoing(OutgoingInterceptor interceptor) {
        return with(next -> next.outgoing = plus(next.outgoing, interceptor));
    }

    /** Adds a listener that gets the peer of each new session, whoever dialled. It must not block. What it throws is logged. */
    public final B doOnPeer(Consumer<Peer> listener) {
        return with(next -> next.peerListeners = plus(next.peerListeners, listener));
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(Objects.requireNonNull(last)))
                .toList();
    }

    /** Sets the limits and deadlines. */
    public final B limits(Limits limits) {
        return with(next -> next.limits = Objects.requireNonNull(limits));
    }

    /**
     * Sets the rule that accepts or refuses a peer, on each connection in either direction. It runs on an event loop.
     * If it throws, the peer is refused.
     */
    public final B acceptIf(Predicate<PeerIdentity> rule) {
        return with(next -> next.accepts = Objects.requireNonNull(rule));
    }

    /**
     * Turns TLS on: with a server context for connections that come in, and a client context for those that go out,
     * whose host name is checked. A server that also dials needs a call with each.
     */
    public final B tls(SslContext context) {
        return tls(() -> context);
    }

    /**
     * As {@link #tls(SslContext)}, for certificates that rotate. The supplier is asked now, and on an event loop for each
     * connection. Sessions go on, and resume under a certificate with the same subject and alternative names.
     */
    public final B tls(Supplier<SslContext> contexts) {
        return with(next -> next.tls = next.tls.with(contexts));
    }

    /**
     * Turns TLS on in both directions. It reads the files now, and again when they change.
     *
     * @throws org.dssflux.codec.DssException if they cannot be read, or the key is not the certificate's
     */
    public final B tls(TlsFiles files) {
        Tls tls = Tls.of(files);
        return with(next -> next.tls = tls);
    }

    /**
     * Turns on mutual TLS among all who hold this {@linkplain KeyFile key file}, whatever their host names. It reads the
     * file now and again when it changes, and replaces what {@link #tls} has set.
     *
     * @throws org.dssflux.codec.DssException if the file cannot be read, or is no key file
     */
    public final B key(Path file) {
        Tls tls = Tls.ofKeyFile(file);
        return with(next -> next.tls = tls);
    }

    /** Sets the version that is offered when dialling: {@code 4.0.0} for all of 4.x, or a 3.x release's own number. */
    public final B ompiVersion(String version) {
        if (version.isEmpty() || Text.toBytes(version).length > 255) {
            throw new IllegalArgumentException("a version takes 1 to 255 bytes");
        }
        return with(next -> next.ompiVersion = version);
    }

    /** Speaks only Open MPI's own protocol, so that every peer is a plain one. */
    public final B plain() {
        return with(next -> next.offersStreams = false);
    }

    /** Runs on these event loops, which stay the caller's to dispose of. By default they are Reactor Netty's shared ones. */
    public final B runOn(LoopResources loops) {
        return with(next -> next.loops = Objects.requireNonNull(loops));
    }

    /** Calls handlers, and decodes and delivers all incoming values, on this scheduler, where they may block. */
    public final B handlerScheduler(Scheduler scheduler) {
        return with(next -> next.handlerScheduler = Objects.requireNonNull(scheduler));
    }

    /** Runs every deadline, heartbeat and backoff on this scheduler, such as a virtual one. */
    public final B timerScheduler(Scheduler scheduler) {
        return with(next -> next.timerScheduler = Objects.requireNonNull(scheduler));
    }

    /** Sets where buffers come from, but for the one that each event loop reads into. */
    public final B allocator(ByteBufAllocator allocator) {
        return with(next -> next.allocator = Objects.requireNonNull(allocator));
    }

    /** Fixes the size of the sockets' buffers, which the system otherwise grows to megabytes. */
    public final B socketBufferBytes(int bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("a socket buffer takes at least a byte, but got " + bytes);
        }
        return with(next -> next.socketBufferBytes = bytes);
    }

    /** Replaces or wraps the network. */
    final B network(UnaryOperator<Network> replacement) {
        return with(next -> next.network = replacement);
    }
}
