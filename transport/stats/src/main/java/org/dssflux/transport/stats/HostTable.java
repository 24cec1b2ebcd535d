package org.dssflux.transport.stats;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;
import org.dssflux.transport.stats.ClusterState.Past;
import org.jspecify.annotations.Nullable;

/** Each host's latest reports, and whether it is up. It goes by the collector's clock alone. Thread-safe. */
final class HostTable {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final Duration FORGET = Duration.ofDays(7);
    private static final long SWEEP = 60 * SECOND;

    /** A kill tends to end its job at once, and must still be there for the next scrape. */
    private static final long KEEP_KILL = 300 * SECOND;

    /** Stands for an interval that a report does not tell, until the next one shows it. */
    private static final long FIRST_GUESS = 12 * SECOND;

    /** The host that has been silent longest comes first. */
    private final Map<String, Host> hosts = new LinkedHashMap<>();

    private final Map<JobStep, Past> past = new HashMap<>();
    private final Map<JobStep, Long> lastKills = new HashMap<>();
    private final LongSupplier nanos;
    private long swept;

    private record Latest(HostReport report, long arrived, long patience) {
        boolean isOverdue(long now) {
            return now - arrived > patience;
        }
    }

    /**
     * @param agents those that have not left, in order of their latest reports
     * @param merged the last of those reports, with the ranks of them all
     */
    private record Host(Map<FeedId, Latest> agents, HostReport merged, long arrived) {}

    private record Key(JobStep step, int rank, int pid, Instant started) {
        static Key of(RankSample rank) {
            return new Key(rank.step(), rank.rank(), rank.pid(), rank.started());
        }
    }

    HostTable(LongSupplier nanos) {
        this.nanos = nanos;
        this.swept = nanos.getAsLong();
    }

    synchronized void update(FeedId agent, HostReport report) {
        long now = nanos.getAsLong();
        Host before = hosts.remove(report.host());
        Map<FeedId, Latest> agents = before == null ? new LinkedHashMap<>() : before.agents;
        Latest last = agents.remove(agent);
        agents.values().removeIf(other -> other.isOverdue(now));
        agents.put(agent, new Latest(report, now, patience(report, last, now)));

        Map<Key, RankSample> ranks = new LinkedHashMap<>();
        agents.values().forEach(each -> each.report.ranks().forEach(rank -> ranks.put(Key.of(rank), rank)));
        if (before != null) {
            carryOver(before.merged.ranks(), ranks);
        }
        List<RankSample> kept =
                ranks.values().stream().limit(HostReport.MAX_RANKS).toList();
        HostReport merged = new HostReport(report.host(), report.time(), report.interval(), report.node(), kept);
        hosts.put(report.host(), new Host(agents, merged, now));
        if (hosts.size() > Collector.MAX_AGENTS) {
            hosts.remove(hosts.keySet().iterator().next());
        }
        sweep(now);
    }

    /** The third report counts as missed once it is half an interval late. Below a second, a pause is no sign of anything. */
    private static long patience(HostReport report, @Nullable Latest last, long now) {
        long interval;
        if (report.interval().compareTo(Duration.ZERO) > 0) {
            interval = Math.min(report.interval().toMillis(), Duration.ofDays(1).toMillis()) * 1_000_000;
        } else {
            interval = last == null ? FIRST_GUESS : Math.max(SECOND, now - last.arrived);
        }
        return Math.max(SECOND, 3 * interval + interval / 2);
    }

    /** Keeps each step's counters from falling, which Prometheus would take for a restart. */
    private void carryOver(List<RankSample> earlier, Map<Key, RankSample> ranks) {
        Set<Map.Entry<JobStep, Long>> cgroups = new HashSet<>();
        for (RankSample was : earlier) {
            RankSample is = ranks.get(Key.of(was));
            if (is == null) {
                past.merge(was.step(), new Past(was.cpuTime(), 0), Past::plus);
                continue;
            }
            if (is.cpuTime().compareTo(was.cpuTime()) < 0) {
                ranks.put(Key.of(is), withCpuTime(is, was.cpuTime()));
            }
            long kills = is.cgroup().oomKills() - was.cgroup().oomKills();
            if (kills > 0
                    && is.cgroup().id() == was.cgroup().id()
                    && cgroups.add(Map.entry(is.step(), is.cgroup().id()))) {
                past.merge(is.step(), new Past(Duration.ZERO, kills), Past::plus);
                lastKills.put(is.step(), nanos.getAsLong());
            }
        }
    }

    private static RankSample withCpuTime(RankSample rank, Duration cpuTime) {
        return new RankSample(
                rank.step(),
                rank.rank(),
                rank.pid(),
                rank.started(),
                rank.command(),
                rank.state(),
                rank.threads(),
                rank.priority(),
                cpuTime,
                rank.cpus(),
                rank.lastCpu(),
                rank.memory(),
                rank.readBytes(),
                rank.writtenBytes(),
                rank.cgroup());
    }

    private void sweep(long now) {
        if (now - swept >= SWEEP) {
            swept = now;
            hosts.values().removeIf(host -> now - host.arrived > FORGET.toNanos());
            lastKills.values().removeIf(time -> now - time > KEEP_KILL);
            Set<JobStep> steps = new HashSet<>(lastKills.keySet());
            hosts.values().forEach(host -> host.merged.ranks().forEach(rank -> steps.add(rank.step())));
            past.keySet().retainAll(steps);
        }
    }

    /** A host without agents is shown nowhere, and stays for its ranks' CPU time. */
    synchronized void leave(FeedId agent) {
        hosts.values().forEach(host -> host.agents.remove(agent));
    }

    synchronized ClusterState state() {
        long now = nanos.getAsLong();
        sweep(now);
        int agents = 0;
        List<HostReport> up = new ArrayList<>();
        List<HostReport> down = new ArrayList<>();
        Map<JobStep, Past> unseen = new HashMap<>(past);
        for (Host host : hosts.values()) {
            int reporting = (int) host.agents.values().stream()
                    .filter(agent -> !agent.isOverdue(now))
                    .count();
            agents += reporting;
            if (reporting > 0) {
                up.add(host.merged);
                continue;
            }
            if (!host.agents.isEmpty()) {
                down.add(host.merged);
            }
            host.merged.ranks().forEach(rank -> unseen.merge(rank.step(), new Past(rank.cpuTime(), 0), Past::plus));
        }
        return new ClusterState(agents, up, down, unseen);
    }
}
