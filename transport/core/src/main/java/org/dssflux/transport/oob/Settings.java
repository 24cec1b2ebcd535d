package org.dssflux.transport.oob;

import io.netty.buffer.ByteBufAllocator;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.Tls;
import org.dssflux.transport.session.Handshake;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.netty.resources.LoopResources;

/** Everything that a builder has been told. A builder changes only its own fresh copy. */
final class Settings implements Cloneable {
    HandlerTable handlers = HandlerTable.EMPTY;
    List<IncomingInterceptor> incoming = List.of();
    List<OutgoingInterceptor> outgoing = List.of();
    List<Consumer<Peer>> peerListeners = List.of();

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

    void add(HandlerTable.Handler<?, ?> handler) {
        handlers = handlers.with(handler);
    }
}
