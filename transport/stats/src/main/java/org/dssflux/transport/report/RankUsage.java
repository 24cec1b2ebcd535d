package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import org.dssflux.transport.proc.CpuSet;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;

/**
 * What one rank, or one watched process, has used. Totals count from its start, or from the query's if that is later.
 *
 * @param step what it belongs to
 * @param rank its number in the step, or {@link RankSample#NO_RANK}
 * @param host where it ran
 * @param pid its process
 * @param command its last name
 * @param first the time of its first sample
 * @param last the time of its last sample
 * @param ended whether its host has since reported that it is gone
 * @param samples how often it was sampled
 * @param cpuTime user and system time
 * @param busyCpus how many CPUs it kept busy between its first sample and its last; empty if it has only one
 * @param cpus the CPUs that it was last allowed to use
 * @param peakRssBytes the most that it has held, also between samples
 * @param lastRssBytes what it held at its last sample
 * @param readBytes what it has read
 * @param writtenBytes what it has written
 */
public record RankUsage(
        JobStep step,
        int rank,
        String host,
        int pid,
        String command,
        Instant first,
        Instant last,
        boolean ended,
        long samples,
        Duration cpuTime,
        OptionalDouble busyCpus,
        CpuSet cpus,
        long peakRssBytes,
        long lastRssBytes,
        long readBytes,
        long writtenBytes) {

    /** Returns "rank 3", or "process 4242" for one that is no rank. */
    public String name() {
        return rank < 0 ? "process " + pid : "rank " + rank;
    }
}
