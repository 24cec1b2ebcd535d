package org.dssflux.cli.collect;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dssflux.cli.ranks.CpuMeter;
import org.dssflux.cli.ranks.RankSnapshot;
import org.dssflux.cli.ranks.Row;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.oob.Peer;

/** The latest report of each connected agent. Thread-safe. */
final class Cluster {
    /** In order of arrival, so that where two agents cover the same ground the newer report wins. */
    private final Map<Peer, Latest> agents = new LinkedHashMap<>();

    /** A process with figures, and the most CPU time that it has been seen with. */
    record Tracked(Row row, ProcessStats stats, double cpuSeconds) {}

    /** Every host and process once. */
    record State(int agents, Map<String, NodeStats> nodes, List<Tracked> processes) {
        RankSnapshot snapshot() {
            String counts =
                    RankSnapshot.count(nodes.size(), "host") + ", " + RankSnapshot.count(processes.size(), "rank");
            String heading = nodes.isEmpty()
                    ? "waiting for agents"
                    : counts + ", " + RankSnapshot.describe(List.copyOf(nodes.values()));
            return new RankSnapshot(
                    heading, processes.stream().map(Tracked::row).toList());
        }
    }

    private record Key(String host, String job, int rank, int pid) {}

    private record Latest(String host, NodeStats node, Map<Key, Tracked> processes, CpuMeter meter) {}

    /** Returns true for an agent that is new. */
    synchronized boolean update(Peer agent, Report report) {
        Latest before = agents.remove(agent);
        CpuMeter meter = before == null ? new CpuMeter() : before.meter();
        Map<Key, Tracked> processes = new HashMap<>();
        for (Row row : meter.measure(report.processes().stream().map(Row::of).toList())) {
            Key key = new Key(row.host(), row.job(), row.rank(), row.pid());
            ProcessStats stats = row.stats().orElseThrow();
            Tracked earlier = before == null ? null : before.processes().get(key);
            // A child that ends in mid-sample is missed once, and Prometheus would take the dip for a restart.
            double cpuSeconds = Math.max(CpuMeter.seconds(stats.cpuTime()), earlier == null ? 0 : earlier.cpuSeconds());
            processes.put(key, new Tracked(row, stats, cpuSeconds));
        }
        agents.put(agent, new Latest(report.host(), report.node(), processes, meter));
        return before == null;
    }

    synchronized void remove(Peer agent) {
        agents.remove(agent);
    }

    synchronized State state() {
        Map<String, NodeStats> nodes = new HashMap<>();
        Map<Key, Tracked> processes = new HashMap<>();
        for (Latest latest : agents.values()) {
            nodes.put(latest.host(), latest.node());
            processes.putAll(latest.processes());
        }
        return new State(agents.size(), nodes, List.copyOf(processes.values()));
    }
}
