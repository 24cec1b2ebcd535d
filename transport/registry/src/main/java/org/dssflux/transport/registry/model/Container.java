package org.dssflux.transport.registry.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a read or a notification shows of one container.
 *
 * @param segment the segment's name, or null if {@link AddressMode#STRIPPED}
 * @param tokens all of the container's tokens in the order of its creation, or none if stripped
 * @param entries the selected entries, in slot order; a key may occur many times
 * @param modes the modes of the selector that found it
 */
public record Container(@Nullable String segment, List<String> tokens, List<Entry> entries, Set<AddressMode> modes) {
    /** Copies the collections. */
    public Container {
        tokens = List.copyOf(tokens);
        entries = List.copyOf(entries);
        modes = Set.copyOf(modes);
    }
}
