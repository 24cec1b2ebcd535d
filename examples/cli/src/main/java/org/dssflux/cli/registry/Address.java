package org.dssflux.cli.registry;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose containers. */
final class Address {
    /** The tests, named as the modes are after their prefix. */
    enum Match {
        AND,
        OR,
        XAND,
        XOR
    }

    @Option(
            names = {"-t", "--token"},
            paramLabel = "TOKEN",
            description = "A token of the containers; repeat for more. Without any, every container is meant.")
    List<String> tokens = new ArrayList<>();

    @Option(
            names = "--match",
            paramLabel = "TEST",
            description = "The container has: all the tokens (and), one of them (or), just these (xand), or no other "
                    + "(xor). Default: xand for put, otherwise and.")
    @Nullable
    Match match;

    @Option(names = "--not", description = "Choose the containers that fail the test.")
    boolean negated;

    Selector select(String segment, List<String> keys, Match otherwise) {
        Set<AddressMode> modes =
                new HashSet<>(Set.of(AddressMode.valueOf("TOKENS_" + (match == null ? otherwise : match))));
        if (negated) {
            modes.add(AddressMode.TOKENS_NOT);
        }
        return new Selector(segment, tokens, keys, modes);
    }
}
