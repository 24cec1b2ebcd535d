package org.dssflux.cli.ranks;

import picocli.CommandLine.Option;

/** The {@code --sort} option. */
public final class OrderOption {
    @Option(names = "--sort", paramLabel = "KEY", description = "One of ${COMPLETION-CANDIDATES}. Default: rank.")
    SortOrder order = SortOrder.RANK;

    /** Returns the order that a table starts in. */
    public SortOrder order() {
        return order;
    }
}
