package org.dssflux.transport.stats;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.dssflux.transport.proc.CpuSet;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.HostSample;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.Launcher;
import org.dssflux.transport.proc.RankSample;

/** Reports for tests. The golden recording holds some, so their figures must stay. */
final class MadeReports {
    static final JobStep STEP = new JobStep(Launcher.SLURM, "4711", "0", "4711", "alice", 4);

    private MadeReports() {}

    static HostReport report(String host, long second, RankSample... ranks) {
        HostSample.Memory memory = new HostSample.Memory(11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
        HostSample node = new HostSample(8, 1, 2, 3, memory, List.of(), List.of());
        return new HostReport(host, Instant.ofEpochSecond(second), Duration.ofSeconds(2), node, List.of(ranks));
    }

    static RankSample rank(int rank, long cpuSeconds, long oomKills) {
        long mib = 1 << 20;
        return new RankSample(
                STEP,
                rank,
                100 + rank,
                Instant.ofEpochMilli(1234),
                "solver",
                'R',
                3,
                20,
                Duration.ofSeconds(cpuSeconds),
                new CpuSet(2 * rank + "-" + (2 * rank + 1)),
                2 * rank,
                new RankSample.Memory((5 + rank) * mib, 9 * mib, 4 * mib, 50 * mib, 60 * mib),
                7 * mib,
                rank * mib,
                new RankSample.Cgroup(77, 100 * mib, 25 * mib, oomKills));
    }
}
