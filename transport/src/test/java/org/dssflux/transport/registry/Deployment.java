package org.dssflux.transport.registry;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.model.RegistryLimits;

/** An empty registry and the sessions that a test opens on it. */
final class Deployment implements AutoCloseable {
    enum Reach {
        IN_PROCESS
    }

    private final RegistryStore store;
    private final List<Registry> sessions = new ArrayList<>();

    Deployment(Reach reach, RegistryLimits limits) {
        store = RegistryStore.create(limits);
    }

    Registry open() {
        return keep(store.open());
    }

    Registry open(ProcessName name) {
        return keep(store.open(name));
    }

    private Registry keep(Registry session) {
        sessions.add(session);
        return session;
    }

    @Override
    public void close() {
        sessions.forEach(Registry::close);
    }
}
