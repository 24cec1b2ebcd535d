package org.dssflux.transport.registry;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.registry.model.RegistryLimits;

/** An empty registry and the sessions that a test opens on it. */
final class Deployment implements AutoCloseable {
    enum Reach {
        IN_PROCESS,
        TCP
    }

    /** The job of the clients that a test gives no name. */
    private static final long UNNAMED = 77_777;

    private final RegistryStore store;
    private final OobServer server;
    private final List<Registry> sessions = new ArrayList<>();

    Deployment(Reach reach, RegistryLimits limits) {
        store = RegistryStore.create(limits);
        server = reach == Reach.TCP
                ? RegistryServer.serve(store, OobServer.create()).bindNow()
                : null;
    }

    Registry open() {
        return server == null ? keep(store.open()) : open(new ProcessName(UNNAMED, sessions.size()));
    }

    Registry open(ProcessName name) {
        return keep(
                server == null
                        ? store.open(name)
                        : RegistryClient.over(OobClient.create()
                                .name(name)
                                .connect(server.uri())
                                .block()));
    }

    /** Returns how dumps show a session from {@link #open()}. No remote caller is LOCAL. */
    String who(Registry unnamed) {
        return server == null ? "LOCAL" : "[0," + UNNAMED + "," + sessions.indexOf(unnamed) + "]";
    }

    private Registry keep(Registry session) {
        sessions.add(session);
        return session;
    }

    @Override
    public void close() {
        sessions.forEach(Registry::close);
        if (server != null) {
            server.close();
        }
    }
}
