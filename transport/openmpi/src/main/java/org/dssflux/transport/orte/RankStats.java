package org.dssflux.transport.orte;

import java.util.Optional;
import org.dssflux.codec.value.ProcessStats;

/**
 * One rank's figures in one poll, or why there are none.
 *
 * @param rank the rank
 * @param stats the figures of the process that the daemon started, without its children. On current kernels
 *     Open MPI's {@code pss} is too high
 * @param reason why there are no figures, as one printable line; empty if there are
 */
public record RankStats(Rank rank, Optional<ProcessStats> stats, String reason) {
    static RankStats of(Rank rank, ProcessStats stats) {
        return new RankStats(rank, Optional.of(stats), "");
    }

    static RankStats missing(Rank rank, String reason) {
        return new RankStats(rank, Optional.empty(), reason);
    }
}
