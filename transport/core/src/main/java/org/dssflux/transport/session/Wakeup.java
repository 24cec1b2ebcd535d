package org.dssflux.transport.session;

import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.transport.link.Strand;
import org.dssflux.transport.link.Strand.Lane;

/** Runs an action on a strand when asked from any thread. Requests merge, so at most one task waits. */
final class Wakeup implements Runnable {
    private final AtomicBoolean pending = new AtomicBoolean();
    private final Strand strand;
    private final Lane lane;
    private volatile Runnable action = () -> {};

    Wakeup(Strand strand, Lane lane) {
        this.strand = strand;
        this.lane = lane;
    }

    void setAction(Runnable action) {
        this.action = action;
    }

    void request() {
        if (!pending.get() && pending.compareAndSet(false, true)) {
            strand.execute(lane, this);
        }
    }

    @Override
    public void run() {
        pending.set(false);
        action.run();
    }
}
