package org.dssflux.transport.proc;

import java.util.Objects;
import org.dssflux.codec.value.ProcessStats;

/**
 * A PSTAT, and what it has no room for. Whoever started the process chose this text: pass it through
 * {@link org.dssflux.codec.value.Text#printable} before showing it.
 *
 * @param stats the figures; their rank is {@link #NO_RANK} outside an MPI job
 * @param job the {@link Launcher}'s name for the job, which under Open MPI 3 and 4 is the jobid in decimal; or empty
 * @param slurmJob the {@code SLURM_JOB_ID}, or empty
 * @param user the owner's name, or number if it has no name; empty if unknown
 * @param host the host's name in full
 */
public record ProcessSample(ProcessStats stats, String job, String slurmJob, String user, String host) {
    /** The rank of a process that belongs to no MPI job. */
    public static final int NO_RANK = -1;

    /** Refuses null. */
    public ProcessSample {
        Objects.requireNonNull(stats, "stats");
        Objects.requireNonNull(job, "job");
        Objects.requireNonNull(slurmJob, "slurmJob");
        Objects.requireNonNull(user, "user");
        Objects.requireNonNull(host, "host");
    }
}
