package org.dssflux.transport.registry;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.wire.Calls;
import org.dssflux.transport.registry.wire.Parts;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Serves a registry over TCP. Each peer has one session with it, which ends when the peer's does.
 *
 * <pre>{@code
 * OobServer server = RegistryServer.serve(RegistryStore.create(), OobServer.create()).bindNow();
 * }</pre>
 */
@CheckReturnValue
public final class RegistryServer {
    private final RegistryStore store;
    private final Map<Peer, LocalRegistry> sessions = new ConcurrentHashMap<>();

    private RegistryServer(RegistryStore store) {
        this.store = store;
    }

    /**
     * Returns a server's builder with the registry's handlers added, on the tags 0x47505200 to 0x47505207. Every peer
     * that the server accepts may read and change everything.
     */
    public static OobServer.Builder serve(RegistryStore store, OobServer.Builder builder) {
        return new RegistryServer(store).addTo(builder);
    }

    private OobServer.Builder addTo(OobServer.Builder builder) {
        OobServer.Builder server = builder;
        server = on(server, Calls.EXECUTE, (session, steps) -> session.execute(steps.toArray(Command[]::new)));
        server = on(server, Calls.GET, (session, get) -> session.getParts(get.selector(), get.conditions()));
        server = on(
                server,
                Calls.AWAIT,
                (session, selector) -> session.await(selector).flatMapMany(Parts::of));
        server = on(server, Calls.SUBSCRIBE, LocalRegistry::subscribeParts);
        server = on(server, Calls.NOTIFICATIONS, (session, nothing) -> session.notificationParts());
        server = on(server, Calls.JOIN, Registry::join);
        server = on(
                server,
                Calls.INDEX,
                (session, segment) -> segment.map(session::index).orElseGet(session::index));
        return on(server, Calls.DUMP, Registry::dump);
    }

    private <Q, R> OobServer.Builder on(
            OobServer.Builder server, CallTopic<Q, R> call, BiFunction<LocalRegistry, Q, Publisher<R>> handler) {
        return server.onRequestStream(
                call,
                (peer, request) -> Flux.from(handler.apply(sessionOf(peer), request))
                        .onErrorMap(RegistryException.class, Calls::toWire));
    }

    private LocalRegistry sessionOf(Peer peer) {
        LocalRegistry known = sessions.get(peer);
        if (known != null) {
            return known;
        }
        // The transport never blocks, so notifications can reach it on the writer's thread.
        LocalRegistry opened = store.open(peer.name(), Pace.IN_TURNS);
        LocalRegistry rival = sessions.putIfAbsent(peer, opened);
        if (rival != null) {
            opened.close();
            return rival;
        }
        peer.onClose()
                .onErrorComplete()
                .doOnTerminate(() -> {
                    sessions.remove(peer);
                    opened.close();
                })
                .subscribe();
        return opened;
    }
}
