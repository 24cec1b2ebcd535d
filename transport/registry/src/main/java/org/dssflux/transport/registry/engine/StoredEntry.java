package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.Entry;
import org.jspecify.annotations.Nullable;

/** An entry in its slot. An increment replaces its value in place. */
final class StoredEntry extends Slots.Item {
    final StoredContainer container;
    /** The session that it ends with, if it is ephemeral. */
    final @Nullable Session owner;

    final long size;
    Entry entry;

    StoredEntry(StoredContainer container, Entry entry, @Nullable Session owner) {
        this.container = container;
        this.entry = entry;
        this.owner = owner;
        this.size = Weights.size(entry);
    }
}
