package org.dssflux.transport.registry.model;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The result of a get.
 *
 * @param revision the last change that it reflects; a watch after this revision continues it exactly
 * @param containers those that matched and have a selected entry, in slot order
 */
public record Snapshot(long revision, List<Container> containers) {
    /** Copies the list. */
    public Snapshot {
        containers = List.copyOf(containers);
    }

    /** Returns the entries of all containers. */
    public List<Entry> entries() {
        return containers.stream()
                .flatMap(container -> container.entries().stream())
                .toList();
    }

    /** Returns the entry that was written last. */
    public Optional<Entry> newest() {
        return entries().stream().max(Comparator.comparingLong(Entry::revision));
    }
}
