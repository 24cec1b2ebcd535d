package org.dssflux.cli.collect;

import static org.dssflux.cli.ranks.RankSnapshot.count;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dssflux.cli.ranks.CpuMeter;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.ranks.Row;
import org.dssflux.cli.ranks.View;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.stats.ClusterState;

/** Shows a collector's states, one after another: as notes on the hosts that come and go, and as tables. Not thread-safe. */
final class ClusterView {
    private final View view;
    private Map<String, Boolean> isUp = Map.of();
    private Map<String, Measured> measured = Map.of();

    private record Measured(HostReport report, CpuMeter meter, List<Row> rows) {}

    ClusterView(View view) {
        this.view = view;
    }

    void noteChanges(ClusterState state) {
        Map<String, Boolean> before = isUp;
        Map<String, Boolean> now = new HashMap<>();
        state.up().forEach(report -> now.put(report.host(), true));
        state.down().forEach(report -> now.put(report.host(), false));
        now.forEach((host, up) -> {
            if (!up.equals(before.get(host))) {
                view.note(host + (up ? " joined" : " is down: it has missed three reports"));
            }
        });
        before.keySet().stream().filter(host -> !now.containsKey(host)).forEach(host -> view.note(host + " left"));
        isUp = now;
    }

    void showTable(ClusterState state) {
        Map<String, Measured> now = new HashMap<>();
        List<Row> rows = new ArrayList<>();
        for (HostReport report : state.up()) {
            Measured host = measure(report);
            now.put(report.host(), host);
            rows.addAll(host.rows);
        }
        measured = now;
        view.show(new RankSnapshot(heading(state, rows.size()), rows));
    }

    private Measured measure(HostReport report) {
        Measured before = measured.get(report.host());
        if (before != null && before.report.time().equals(report.time())) {
            return before;
        }
        CpuMeter meter = before == null ? new CpuMeter() : before.meter;
        return new Measured(
                report,
                meter,
                meter.measure(report.ranks().stream()
                        .map(rank -> Row.of(report, rank))
                        .toList()));
    }

    private static String heading(ClusterState state, int ranks) {
        String down = state.down().isEmpty() ? "" : ", " + count(state.down().size(), "host") + " down";
        if (state.up().isEmpty()) {
            return "waiting for agents" + down;
        }
        return count(state.up().size(), "host") + ", " + count(ranks, "rank") + ", "
                + RankSnapshot.describeHosts(
                        state.up().stream().map(HostReport::node).toList()) + down;
    }
}
