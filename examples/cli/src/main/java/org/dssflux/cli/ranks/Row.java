package org.dssflux.cli.ranks;

import java.util.Optional;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.ProcessSample;
import org.dssflux.transport.proc.RankSample;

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

    /** Returns the row of a reported rank, with no CPU percentage yet. */
    public static Row of(HostReport report, RankSample rank) {
        float mebibyte = 1 << 20;
        RankSample.Memory memory = rank.memory();
        ProcessStats stats = new ProcessStats(
                "",
                rank.rank(),
                rank.pid(),
                Text.truncate(rank.command(), 31),
                rank.state(),
                timeval(rank.cpuTime().toMillis()),
                rank.priority(),
                (short) rank.threads(),
                memory.pssBytes() / mebibyte,
                memory.virtualBytes() / mebibyte,
                memory.rssBytes() / mebibyte,
                memory.peakVirtualBytes() / mebibyte,
                (short) rank.lastCpu(),
                timeval(report.time().toEpochMilli()));
        JobStep step = rank.step();
        return of(new ProcessSample(stats, step.name(), step.slurmJob(), step.user(), report.host()));
    }

    private static Timeval timeval(long millis) {
        return new Timeval(millis / 1000, millis % 1000 * 1000);
    }

    Row withCpuPercent(Optional<Double> percent) {
        return new Row(host, job, slurmJob, user, rank, pid, stats, pss, percent, reason);
    }
}
