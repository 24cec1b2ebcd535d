package org.dssflux.cli.top;

import java.util.List;
import java.util.Optional;
import org.dssflux.cli.ranks.Monitors;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.ranks.Row;
import org.dssflux.transport.proc.Sampler;

/** This host's ranks, from {@code /proc}. */
final class LocalSource implements Source {
    private final Sampler sampler = Sampler.local();

    @Override
    public Optional<RankSnapshot> poll() {
        List<Row> rows =
                sampler.ranksExcept(Monitors::isMonitor).stream().map(Row::of).toList();
        long jobs = rows.stream().map(Row::job).distinct().count();
        String found = rows.isEmpty()
                ? "no MPI ranks that this user may see"
                : RankSnapshot.count(rows.size(), "rank") + " of " + RankSnapshot.count(jobs, "job");
        String heading = sampler.host() + ": " + found + ", " + RankSnapshot.describe(List.of(sampler.node()));
        return Optional.of(new RankSnapshot(heading, rows));
    }
}
