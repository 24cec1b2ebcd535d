package org.dssflux.transport.proc;

import java.util.List;

/**
 * What a process's environment says about its job; absent variables are empty. The rest of the environment may hold
 * secrets and is not kept.
 */
record Membership(String job, int rank, String host, String server, String slurmJob) {
    static Membership of(List<String> environment) {
        String job = value(environment, "PMIX_NAMESPACE=");
        String rank = value(environment, "PMIX_RANK=");
        boolean isRank = !job.isEmpty() && rank.matches("[0-9]{1,9}");
        return new Membership(
                isRank ? job : "",
                isRank ? Integer.parseInt(rank) : ProcessSample.NO_RANK,
                value(environment, "PMIX_HOSTNAME="),
                value(environment, "PMIX_SERVER_TMPDIR="),
                value(environment, "SLURM_JOB_ID="));
    }

    private static String value(List<String> environment, String prefix) {
        for (String entry : environment) {
            if (entry.startsWith(prefix)) {
                return entry.substring(prefix.length());
            }
        }
        return "";
    }

    boolean isRank() {
        return rank != ProcessSample.NO_RANK;
    }

    boolean isOn(String thisHost) {
        return host.isEmpty() || StatNames.isSameHost(host, thisHost);
    }

    boolean isSameRank(Membership other) {
        return rank == other.rank && job.equals(other.job);
    }
}
