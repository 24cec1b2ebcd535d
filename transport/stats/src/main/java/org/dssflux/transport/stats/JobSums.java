package org.dssflux.transport.stats;

import java.util.HashSet;
import java.util.Set;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;

/** Sums up the ranks of a job's step. Not thread-safe. */
final class JobSums {
    final Set<String> hosts = new HashSet<>();
    int ranks;
    long cpuMillis;
    long oomKills;
    long rssBytes;
    long pssBytes;
    long peakRankBytes;
    double fullestCgroup;

    private final Set<JobStep> steps = new HashSet<>();

    void addPast(ClusterState state, JobStep step) {
        if (steps.add(step)) {
            ClusterState.Past past = state.past().getOrDefault(step, ClusterState.Past.NONE);
            cpuMillis += past.cpuTime().toMillis();
            oomKills += past.oomKills();
        }
    }

    void add(ClusterState state, String host, RankSample rank) {
        addPast(state, rank.step());
        cpuMillis += rank.cpuTime().toMillis();
        if (rank.state() == RankSample.ENDED) {
            return;
        }
        hosts.add(host);
        ranks++;
        rssBytes += rank.memory().rssBytes();
        pssBytes += rank.memory().pssBytes();
        peakRankBytes = Math.max(peakRankBytes, rank.memory().peakRssBytes());
        RankSample.Cgroup cgroup = rank.cgroup();
        if (cgroup.limitBytes() > 0) {
            fullestCgroup = Math.max(fullestCgroup, (double) cgroup.usedBytes() / cgroup.limitBytes());
        }
    }
}
