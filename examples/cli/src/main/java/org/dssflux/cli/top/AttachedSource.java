package org.dssflux.cli.top;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.dssflux.cli.orte.Closing;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.ranks.Row;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.orte.Mpirun;
import org.dssflux.transport.orte.Rank;
import org.dssflux.transport.orte.RankStats;

/** A job's ranks, from its daemons. A poll is never abandoned, so nothing is in flight between two of them. */
final class AttachedSource implements Source {
    private final Mpirun mpirun;
    private final Terminal terminal;

    AttachedSource(Mpirun mpirun, Terminal terminal) {
        this.mpirun = mpirun;
        this.terminal = terminal;
    }

    @Override
    public Optional<RankSnapshot> poll() {
        return mpirun.stats(Duration.ZERO)
                .take(1)
                .singleOrEmpty()
                .blockOptional()
                .map(this::snapshot);
    }

    private RankSnapshot snapshot(List<RankStats> ranks) {
        List<Row> rows = ranks.stream().map(AttachedSource::row).toList();
        long hosts = rows.stream().map(Row::host).distinct().count();
        long missing = rows.stream().filter(row -> row.stats().isEmpty()).count();
        return new RankSnapshot(
                "mpirun " + mpirun.name() + ": " + RankSnapshot.count(rows.size(), "rank") + " on "
                        + RankSnapshot.count(hosts, "host") + (missing == 0 ? "" : ", " + missing + " without figures"),
                rows);
    }

    private static Row row(RankStats polled) {
        Rank rank = polled.rank();
        return new Row(
                rank.host(),
                Long.toString(rank.name().jobid()),
                "",
                "",
                (int) rank.name().vpid(),
                rank.pid(),
                polled.stats(),
                // Open MPI adds Pss_Dirty to Pss.
                Optional.empty(),
                Optional.empty(),
                polled.reason());
    }

    @Override
    public void close() {
        Closing.await(mpirun.shutdown(), terminal);
    }
}
