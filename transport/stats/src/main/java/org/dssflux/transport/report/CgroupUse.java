package org.dssflux.transport.report;

import org.dssflux.transport.proc.RankSample;
import org.dssflux.transport.report.JobReport.MemoryPeak;

/** How full one cgroup has been, and what the kernel has killed in it since a job was first seen there. */
final class CgroupUse {
    private final long id;
    private final long killsBefore;
    private long limitBytes;
    private long mostBytes;
    private long kills;
    private long firstKill;

    CgroupUse(long id, long killsBefore) {
        this.id = id;
        this.killsBefore = killsBefore;
    }

    /**
     * Takes a rank's sample. Its RSS may be far more than the cgroup pays for, since it counts mapped files, and shared pages
     * in each process. So of a peak that is new, only what has been given back is added to the cgroup's own figure.
     */
    void add(RankSample sample, long newPeakBytes, long time) {
        RankSample.Cgroup cgroup = sample.cgroup();
        long atPeak = Math.min(
                newPeakBytes,
                cgroup.usedBytes() + newPeakBytes - sample.memory().rssBytes());
        limitBytes = cgroup.limitBytes();
        mostBytes = Math.max(mostBytes, Math.max(cgroup.usedBytes(), atPeak));
        if (kills == 0) {
            firstKill = time;
        }
        kills = Math.max(kills, cgroup.oomKills() - killsBefore);
    }

    long id() {
        return id;
    }

    boolean hasLimit() {
        return limitBytes > 0;
    }

    /** RSS counts pages that other cgroups pay for, so a rank's peak may pass the limit. */
    MemoryPeak peak(String host) {
        return new MemoryPeak(host, Math.min(mostBytes, limitBytes), limitBytes, true);
    }

    long kills() {
        return kills;
    }

    long firstKill() {
        return firstKill;
    }
}
