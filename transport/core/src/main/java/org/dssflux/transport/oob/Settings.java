package org.dssflux.transport.oob;

import io.netty.buffer.ByteBufAllocator;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.Tls;
import org.dssflux.transport.session.Handshake;
import org.dssflux.transport.session.Inbox;
import org.dssflux.transport.session.Route;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.scheduler.Scheduler;
import reactor.netty.resources.LoopResources;

/** Everything that a builder has been told. A builder changes only its own fresh copy. */
final class Settings implements Cloneable {
    /** A handler that is not bound to a peer yet. */
    record Handler<Q, R>(
            Topic<Q> topic,
            @Nullable Topic<R> reply,
            Route.Kind kind,
            BiFunction<Peer, ? super Inbox<Q>, ? extends Publisher<R>> body) {
        Route<Q, R> bind(Peer peer) {
            return new Route<>(topic, reply, kind, values -> body.apply(peer, values));
        }
    }

    Map<Integer, Handler<?, ?>> handlers = Map.of();

    @Nullable
    ProcessName name;

    Limits limits = Limits.defaults();
    CallHeaders headers = CallHeaders.NONE;
    String ompiVersion = Handshake.DEFAULT_VERSION;
    boolean offersStreams = true;
    Predicate<PeerIdentity> accepts = identity -> true;

    Tls tls = Tls.NONE;

    @Nullable
    LoopResources loops;

    @Nullable
    Scheduler handlerScheduler;

    @Nullable
    Scheduler timerScheduler;

    ByteBufAllocator allocator = ByteBufAllocator.DEFAULT;
    int socketBufferBytes;
    UnaryOperator<Network> network = UnaryOperator.identity();
    String host = "127.0.0.1";
    int port;
    boolean sameUserOnly;
    List<InetSocketAddress> advertised = List.of();

    Settings with(Consumer<Settings> change) {
        try {
            Settings copy = (Settings) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    void add(Handler<?, ?> handler) {
        Map<Integer, Handler<?, ?>> all = new HashMap<>(handlers);
        if (all.put(handler.topic().tag(), handler) != null) {
            throw new IllegalArgumentException(handler.topic() + " has a handler already");
        }
        handlers = all;
    }

    @Nullable
    Route<?, ?> route(int tag, Peer peer) {
        Handler<?, ?> handler =
                handlers.getOrDefault(tag, handlers.get(Topic.frames().tag()));
        return handler == null ? null : handler.bind(peer);
    }
}
