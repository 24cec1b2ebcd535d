package org.dssflux.transport.session;

import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.transport.link.Strand;

/** Runs an action on a strand when asked from any thread. Requests merge, so at most one task waits. */
final class Wakeup {
    private final AtomicBoolean pending = new AtomicBoolean();
    private final Strand strand;
    private volatile Runnable action = () -> {};

    Wakeup(Strand strand) {
        this.strand = strand;
    }

    void setAction(Runnable action) {
        this.action = action;
    }

    void request() {
        if (!pending.get() && pending.compareAndSet(false, true)) {
            strand.execute(() -> {
                pending.set(false);
                action.run();
            });
        }
    }
}
