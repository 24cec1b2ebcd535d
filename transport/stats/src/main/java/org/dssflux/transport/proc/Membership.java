package org.dssflux.transport.proc;

import java.util.List;
import org.dssflux.transport.proc.LaunchVariables.Claim;
import org.jspecify.annotations.Nullable;

/**
 * Where a process belongs. Its children start from the same.
 *
 * @param rank the rank that it is in or below
 * @param role what it is to that rank
 * @param claims all that launchers have said of it or its ancestors
 * @param slurmJob its Slurm job, even if it is in no rank
 * @param slurmNode the node whose Slurm daemon started it or an ancestor
 * @param isBelowRoot whether it is, or descends from, the process that a watch is limited to
 */
record Membership(
        @Nullable RankId rank, Role role, List<Claim> claims, String slurmJob, String slurmNode, boolean isBelowRoot) {

    static final Membership NOWHERE = new Membership(null, Role.MEMBER, List.of(), "", "", false);

    /**
     * What all processes of one rank have in common.
     *
     * @param isElsewhere whether it runs on another host that shares this one's process table
     */
    record RankId(JobStep step, int number, String scope, boolean isElsewhere) {}

    enum Role {
        /** Its figures count towards the rank. */
        MEMBER,
        /** A launcher or a launcher's daemon. */
        LAUNCHER,
        /** One that the watch was told to ignore. */
        MONITOR,
        /** A descendant of either. */
        BYSTANDER
    }

    boolean isMember() {
        return rank != null && role == Role.MEMBER;
    }

    /** A member may wait for it, and so take over its times. */
    boolean isHelper() {
        return rank != null && (role == Role.LAUNCHER || role == Role.MONITOR);
    }
}
