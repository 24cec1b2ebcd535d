package org.dssflux.transport.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.dssflux.transport.report.Wording.percent;
import static org.dssflux.transport.report.Wording.size;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dssflux.transport.report.Finding.Kind;
import org.dssflux.transport.report.JobReport.MemoryPeak;

/** Finds where a job ran out of memory, or nearly did. */
final class MemoryLimits {
    private static final double NEAR = 0.9;

    private final Verdicts verdicts;
    private final List<MemoryPeak> near = new ArrayList<>();
    private final Set<RankHistory> nearRanks = new HashSet<>();
    private final List<String> hostsWithOtherKills = new ArrayList<>();
    private long firstOtherKill = Long.MAX_VALUE;

    private MemoryLimits(Verdicts verdicts) {
        this.verdicts = verdicts;
    }

    static void judge(Collection<JobOnHost> hosts, List<RankHistory> ranks, Verdicts verdicts) {
        MemoryLimits limits = new MemoryLimits(verdicts);
        Map<JobOnHost, List<RankHistory>> byHost = ranks.stream().collect(groupingBy(RankHistory::place));
        hosts.forEach(host -> limits.inspect(host, byHost.getOrDefault(host, List.of())));
        ranks.stream()
                .filter(RankHistory::wasKilled)
                .collect(groupingBy(RankHistory::step, LinkedHashMap::new, toList()))
                .values()
                .forEach(limits::tellOfKilled);
        limits.tellOfOtherKills();
        limits.tellOfNear(ranks.stream().filter(limits.nearRanks::contains).toList());
    }

    private void inspect(JobOnHost host, List<RankHistory> ranks) {
        Map<Long, List<RankHistory>> byCgroup = ranks.stream().collect(groupingBy(RankHistory::cgroup));
        for (CgroupUse cgroup : host.cgroups()) {
            List<RankHistory> members = byCgroup.getOrDefault(cgroup.id(), List.of());
            // A cgroup without a limit may be a whole login session, whose kills are not the job's.
            if (!cgroup.hasLimit() || members.stream().anyMatch(RankHistory::wasKilled)) {
                continue;
            }
            MemoryPeak peak = cgroup.peak(host.host().name());
            if (cgroup.kills() > 0) {
                hostsWithOtherKills.add(peak.host());
                firstOtherKill = Math.min(firstOtherKill, cgroup.firstKill());
            } else if (peak.share() >= NEAR) {
                near.add(peak);
                nearRanks.addAll(members);
            }
        }
        if (host.filledHost()) {
            near.add(host.hostPeak());
            nearRanks.addAll(ranks);
        }
    }

    private void tellOfKilled(List<RankHistory> killed) {
        RankHistory first = Collections.min(killed, Comparator.comparingLong(RankHistory::last));
        String limit = first.place().cgroups().stream()
                .filter(cgroup -> cgroup.id() == first.cgroup() && cgroup.hasLimit())
                .map(cgroup ->
                        ", under a limit of " + size((double) cgroup.peak("").limitBytes()))
                .findFirst()
                .orElse("");
        RankHistory largest = Collections.max(killed, Comparator.comparingLong(RankHistory::peak));
        verdicts.about(
                Kind.OUT_OF_MEMORY,
                killed,
                "ended as the kernel killed a process for lack of memory, " + verdicts.when(first.last()) + limit + ". "
                        + (killed.size() == 1
                                ? "It"
                                : "The largest, " + largest.usage().name() + ",") + " had held "
                        + size((double) largest.peak()) + " when last sampled.");
    }

    private void tellOfOtherKills() {
        if (!hostsWithOtherKills.isEmpty()) {
            verdicts.add(
                    Kind.OUT_OF_MEMORY,
                    List.of(),
                    "The kernel killed a process for lack of memory on "
                            + Wording.list(
                                    hostsWithOtherKills.stream().distinct().toList()) + ", "
                            + verdicts.when(firstOtherKill)
                            + ". It was under the same limit as the ranks, and may have been a rank's child.");
        }
    }

    private void tellOfNear(List<RankHistory> ranks) {
        if (near.isEmpty()) {
            return;
        }
        MemoryPeak worst = Collections.max(near, Comparator.comparingDouble(MemoryPeak::share));
        List<String> hosts = near.stream().map(MemoryPeak::host).distinct().toList();
        String used = size((double) worst.usedBytes());
        String limit = size((double) worst.limitBytes());
        verdicts.add(
                Kind.NEAR_MEMORY_LIMIT,
                ranks,
                "Memory nearly ran out on " + Wording.list(hosts) + ": "
                        + (worst.ofCgroup()
                                ? used + " were in use, " + percent(worst.share()) + " of the limit of " + limit
                                : "the ranks held " + used + " of the host's " + limit)
                        + (hosts.size() == 1 ? "" : " on " + worst.host()) + ".");
    }
}
