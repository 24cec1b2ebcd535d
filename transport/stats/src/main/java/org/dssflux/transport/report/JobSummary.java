package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import org.dssflux.transport.proc.JobStep;

/**
 * A job's totals. Its owner chose its names, so treat them as text.
 *
 * @param id the Slurm job if it ran in one, else the launcher's name for it, or {@link #NO_JOB}
 * @param user its owner
 * @param command the command of its lowest rank
 * @param first the time of its first sample
 * @param last the time of its last sample
 * @param ended whether each of its hosts has since reported without it
 * @param hosts on how many hosts it was seen
 * @param ranks how many ranks were seen, in all steps
 * @param samples the samples of all ranks
 * @param cpuTime the CPU time of all ranks
 * @param cpus how many CPUs its ranks were allowed to use; one for each rank whose CPUs are unknown
 * @param cpuEfficiency the share of those CPUs' time that it used, from 0 to 1; empty if no rank has two samples
 * @param peakRssBytes the most that any one rank has held
 */
public record JobSummary(
        String id,
        String user,
        String command,
        Instant first,
        Instant last,
        boolean ended,
        int hosts,
        int ranks,
        long samples,
        Duration cpuTime,
        int cpus,
        OptionalDouble cpuEfficiency,
        long peakRssBytes) {

    /** The id under which a user's watched processes are gathered, if they belong to no job. */
    public static final String NO_JOB = "-";

    /** Returns the time from the first sample to the last. */
    public Duration duration() {
        return Duration.between(first, last);
    }

    static String idOf(JobStep step) {
        String id = step.slurmJob().isEmpty() ? step.job() : step.slurmJob();
        return id.isEmpty() ? NO_JOB : id;
    }
}
