package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.jspecify.annotations.Nullable;

/** One caller at a barrier. */
public final class Member {
    final RegistrySession session;
    final Barrier barrier;
    final Outlet<Arrival> outlet;

    /** Set from its arrival until it has left. */
    Barriers.@Nullable Round round;

    /** Creates one that has yet to arrive. */
    public Member(RegistrySession session, Barrier barrier, Outlet<Arrival> outlet) {
        this.session = session;
        this.barrier = barrier;
        this.outlet = outlet;
    }
}
