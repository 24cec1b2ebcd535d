package org.dssflux.cli.ranks;

import java.util.Optional;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.proc.ProcessSample;

/**
 * One rank as a table shows it. Texts are as their source gave them, and empty if unknown.
 *
 * @param host where it runs
 * @param job its jobid or namespace
 * @param slurmJob its Slurm job
 * @param user its owner
 * @param rank its rank, or {@link ProcessSample#NO_RANK}
 * @param pid its process id
 * @param stats its figures
 * @param pss its proportional set size, if the source gets that right
 * @param cpuPercent its share of one CPU since the sample before, if there was one
 * @param reason why it has no figures
 */
public record Row(
        String host,
        String job,
        String slurmJob,
        String user,
        int rank,
        int pid,
        Optional<ProcessStats> stats,
        Optional<Double> pss,
        Optional<Double> cpuPercent,
        String reason) {

    /** Returns the row of a sample, with no CPU percentage yet. */
    public static Row of(ProcessSample sample) {
        ProcessStats stats = sample.stats();
        return new Row(
                sample.host(),
                sample.job(),
                sample.slurmJob(),
                sample.user(),
                stats.rank(),
                stats.pid(),
                Optional.of(stats),
                Optional.of((double) stats.pss()),
                Optional.empty(),
                "");
    }

    Row withCpuPercent(Optional<Double> percent) {
        return new Row(host, job, slurmJob, user, rank, pid, stats, pss, percent, reason);
    }
}
