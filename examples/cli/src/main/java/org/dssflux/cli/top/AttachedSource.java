package org.dssflux.cli.top;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.dssflux.cli.orte.Closing;
import org.dssflux.cli.orte.DaemonOptions;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.ranks.Row;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.DssException;
import org.dssflux.transport.Contact;
import org.dssflux.transport.orte.Mpirun;
import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.orte.Rank;
import org.dssflux.transport.orte.RankStats;
import org.jspecify.annotations.Nullable;

/**
 * Ranks from the daemons of some mpiruns. A poll is never abandoned, so nothing is in flight between two of them. An mpirun
 * that fails is named and dropped, unless it is the last.
 */
final class AttachedSource implements Source {
    private final List<Mpirun> mpiruns = new ArrayList<>();
    private final @Nullable String job;
    private final DaemonOptions daemons;
    private final Terminal terminal;

    private AttachedSource(@Nullable String job, DaemonOptions daemons, Terminal terminal) {
        this.job = job;
        this.daemons = daemons;
        this.terminal = terminal;
    }

    static AttachedSource open(
            OrteClient client, List<Contact> contacts, @Nullable String job, DaemonOptions daemons, Terminal terminal) {
        AttachedSource source = new AttachedSource(job, daemons, terminal);
        for (int i = 0; i < contacts.size(); i++) {
            try {
                source.mpiruns.add(
                        client.attach(contacts.get(i)).blockOptional().orElseThrow());
            } catch (DssException failure) {
                source.passOver(failure, source.mpiruns.isEmpty() && i == contacts.size() - 1);
            }
        }
        return source;
    }

    private void passOver(DssException failure, boolean isLast) {
        if (isLast) {
            throw failure;
        }
        terminal.note("dss top: " + daemons.describe(failure));
    }

    @Override
    public Optional<RankSnapshot> poll() {
        List<Row> rows = new ArrayList<>();
        for (Mpirun mpirun : List.copyOf(mpiruns)) {
            Optional<List<RankStats>> ranks = poll(mpirun);
            if (ranks.isEmpty()) {
                mpiruns.remove(mpirun);
                Closing.await(mpirun.shutdown(), terminal);
            }
            ranks.orElse(List.of()).stream()
                    .map(AttachedSource::row)
                    .filter(row -> job == null || job.equals(row.job()))
                    .forEach(rows::add);
        }
        return mpiruns.isEmpty() ? Optional.empty() : Optional.of(snapshot(rows));
    }

    private Optional<List<RankStats>> poll(Mpirun mpirun) {
        try {
            return mpirun.stats(Duration.ZERO).take(1).singleOrEmpty().blockOptional();
        } catch (DssException failure) {
            passOver(failure, mpiruns.size() == 1);
            return Optional.empty();
        }
    }

    private RankSnapshot snapshot(List<Row> rows) {
        String names = mpiruns.stream().map(mpirun -> mpirun.name().toString()).collect(Collectors.joining(", "));
        long hosts = rows.stream().map(Row::host).distinct().count();
        long missing = rows.stream().filter(row -> row.stats().isEmpty()).count();
        return new RankSnapshot(
                "mpirun " + names + ": " + RankSnapshot.count(rows.size(), "rank") + " on "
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
        mpiruns.forEach(mpirun -> Closing.await(mpirun.shutdown(), terminal));
    }
}
