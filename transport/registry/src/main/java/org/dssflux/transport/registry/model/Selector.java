package org.dssflux.transport.registry.model;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * An address: some entries of some containers of one segment. Names are case-sensitive and compared whole.
 *
 * @param segment the segment's name
 * @param tokens what a container's tokens are tested against; none match every container
 * @param keys the keys wanted; none stand for all
 * @param modes how to match and write
 */
public record Selector(String segment, List<String> tokens, List<String> keys, Set<AddressMode> modes) {
    private static final Set<AddressMode> EXACT = Set.of(AddressMode.TOKENS_XAND, AddressMode.OVERWRITE);

    /** Copies the collections, and refuses a name that is no DSS string. */
    public Selector {
        Checks.text(Objects.requireNonNull(segment, "segment"));
        tokens = Checks.names(tokens);
        keys = Checks.names(keys);
        modes = Set.copyOf(modes);
    }

    /** Selects every container that has all of these tokens. A put through it adds to what is there. */
    public static Selector of(String segment, String... tokens) {
        return new Selector(segment, List.of(tokens), List.of(), Set.of());
    }

    /**
     * Selects the one container that has just these tokens. A put through it replaces a key's value, as in a map.
     *
     * @throws IllegalArgumentException if there is no token
     */
    public static Selector container(String segment, String... tokens) {
        Checks.atLeast("the number of a container's tokens", tokens.length, 1);
        return new Selector(segment, List.of(tokens), List.of(), EXACT);
    }

    /** Returns a copy that selects these keys. */
    public Selector withKeys(String... keys) {
        return new Selector(segment, tokens, List.of(keys), modes);
    }

    /** Returns a copy that has these modes too. */
    public Selector with(AddressMode... more) {
        Set<AddressMode> all = EnumSet.noneOf(AddressMode.class);
        all.addAll(modes);
        all.addAll(List.of(more));
        return new Selector(segment, tokens, keys, all);
    }
}
