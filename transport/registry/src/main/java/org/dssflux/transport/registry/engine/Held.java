package org.dssflux.transport.registry.engine;

import java.util.List;

/** Something that is kept in memory for readers. {@link Holdings} counts it once, however many of them share it. */
abstract class Held {
    /** What it counts for, without its contents. */
    final long weight;

    /** Guarded by the monitor of {@link Holdings}. */
    int holders;

    Held(long weight) {
        this.weight = weight;
    }

    /** Returns what is held for as long as this is. */
    List<? extends Held> contents() {
        return List.of();
    }

    /** Estimates what would be freed if everyone let go of it. */
    public long burden() {
        long burden = weight;
        for (Held each : contents()) {
            burden += each.burden();
        }
        return burden;
    }

    /** Called when the last holder has let go. */
    void freed() {}
}
