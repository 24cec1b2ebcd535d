package org.dssflux.cli.ranks;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import org.dssflux.codec.value.ProcessStats;

/** The ways to sort a table. Figures go largest first. */
public enum SortOrder {
    RANK('r'),
    HOST('h'),
    PID('p'),
    CPU('c'),
    MEMORY('m'),
    THREADS('n'),
    TIME('t');

    private static final Comparator<Row> BY_RANK = comparing(Row::job)
            .thenComparing(Row::step)
            .thenComparingInt(Row::rank)
            .thenComparing(Row::host)
            .thenComparingInt(Row::pid);
    private static final double BELOW_ANY_FIGURE = -1;

    /** What chooses this order on a live screen. */
    final char key;

    SortOrder(char key) {
        this.key = key;
    }

    /** Returns this order, with ties going by job and rank. */
    public Comparator<Row> comparator() {
        Comparator<Row> first = switch (this) {
            case RANK -> BY_RANK;
            case HOST -> comparing(Row::host);
            case PID -> comparing(Row::pid);
            case CPU ->
                comparing((Row row) -> row.cpuPercent().orElse(BELOW_ANY_FIGURE))
                        .reversed();
            case MEMORY -> largestFirst(stats -> (double) stats.rss());
            case THREADS -> largestFirst(stats -> (double) stats.threads());
            case TIME -> largestFirst(stats -> CpuMeter.seconds(stats.cpuTime()));
        };
        return first.thenComparing(BY_RANK);
    }

    private static Comparator<Row> largestFirst(Function<ProcessStats, Double> figure) {
        return comparing((Row row) -> row.stats().map(figure).orElse(BELOW_ANY_FIGURE))
                .reversed();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
