package org.dssflux.transport.proc;

import java.util.Objects;

/**
 * The ranks that one launcher started together; it is equal on all their hosts. Whoever started them chose this text:
 * pass it through {@link org.dssflux.codec.value.Text#printable} before showing it. What is unknown is empty or zero.
 *
 * @param launcher the innermost launcher
 * @param job the launcher's name for the job
 * @param step the launcher's name for this part of the job
 * @param slurmJob the Slurm job that it runs in, under any launcher
 * @param user the owner's name, or number if it has no name
 * @param size how many ranks it has on all hosts
 */
public record JobStep(Launcher launcher, String job, String step, String slurmJob, String user, int size) {
    /** Refuses null. */
    public JobStep {
        Objects.requireNonNull(launcher, "launcher");
        Objects.requireNonNull(job, "job");
        Objects.requireNonNull(step, "step");
        Objects.requireNonNull(slurmJob, "slurmJob");
        Objects.requireNonNull(user, "user");
    }

    /** Returns the job with its step, as in {@code 4711.0}, or the job alone. */
    public String name() {
        return step.isEmpty() ? job : job + "." + step;
    }

    /** Tells whether a user means this by an id: its job, its {@link #name}, or its Slurm job. */
    public boolean isNamed(String id) {
        return !id.isEmpty() && (id.equals(job) || id.equals(slurmJob) || id.equals(name()));
    }
}
