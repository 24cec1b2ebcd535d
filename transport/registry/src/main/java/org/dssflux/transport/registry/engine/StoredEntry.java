package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.Entry;
import org.jspecify.annotations.Nullable;

/** An entry in its slot. */
final class StoredEntry extends Slots.Item {
    final StoredContainer container;
    final Entry entry;
    /** The session that it ends with, if it is ephemeral. */
    final @Nullable RegistrySession owner;

    /** The revision of the put, which stays when an increment puts another in its slot. */
    final long putAt;

    final long itag;
    final long size;

    StoredEntry(StoredContainer container, Entry entry, @Nullable RegistrySession owner, long putAt, long itag) {
        this.container = container;
        this.entry = entry;
        this.owner = owner;
        this.putAt = putAt;
        this.itag = itag;
        this.size = Weights.size(entry);
    }

    @Override
    long weight() {
        return Weights.ITEM + size;
    }
}
