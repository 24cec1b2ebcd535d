package org.dssflux.transport.proc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dssflux.codec.value.Text;

/**
 * What launchers have put into a process's environment; absent variables are empty. The rest of the environment may hold
 * secrets and is not kept.
 *
 * @param claims one for each launcher, whether it started this process or an ancestor; the likely innermost first
 * @param slurmTask the pid of the process that Slurm started, or -1
 * @param host PMIx's name for the host
 */
record LaunchVariables(List<Claim> claims, String slurmJob, int slurmTask, String slurmNode, String host) {
    private static final List<String> PREFIXES = List.of(
            "PMI", "OMPI_COMM_", "MPI_LOCAL", "SLURM", "TORCHELASTIC_", "MASTER_", "RANK", "WORLD_", "LOCAL_WORLD_");
    private static final int MAX_VALUE_BYTES = 255;
    private static final int MAX_DIGITS = 9;

    /**
     * A launcher's word that a process is a rank.
     *
     * @param job empty if only the launcher's own process can tell
     * @param scope tells jobs of one name apart: Open MPI's jobid, for one, is a 16-bit hash
     */
    record Claim(Launcher launcher, String job, String step, int rank, int size, String scope) {}

    static LaunchVariables parse(String environ) {
        Values values = new Values(environ);
        List<Claim> claims = new ArrayList<>();
        Claim slurm = slurm(values);
        // Slurm's batch, extern and interactive steps have no number, or one of ten digits.
        boolean inStep = slurm.rank >= 0 && !slurm.job.isEmpty() && number(slurm.step) >= 0;
        if (values.has("TORCHELASTIC_RUN_ID")) {
            claims.add(torchrun(values));
        }
        if (values.has("PMIX_NAMESPACE")
                && !(inStep && values.text("PMIX_NAMESPACE").startsWith("slurm.pmix."))) {
            claims.add(pmix(values));
        }
        // Slurm's pmi2 sets PMI_RANK too, and so do scripts for the sake of some library.
        if (values.has("MPI_LOCALRANKID") || (claims.isEmpty() && !inStep)) {
            claims.add(hydra(values));
        }
        if (inStep) {
            claims.add(slurm);
        }
        claims.removeIf(claim -> claim.rank < 0);
        return new LaunchVariables(
                List.copyOf(claims),
                slurm.job,
                number(values.text("SLURM_TASK_PID")),
                values.text("SLURMD_NODENAME"),
                values.text("PMIX_HOSTNAME"));
    }

    private static Claim slurm(Values values) {
        return new Claim(
                Launcher.SLURM,
                values.text("SLURM_JOB_ID", "SLURM_JOBID"),
                values.text("SLURM_STEP_ID", "SLURM_STEPID"),
                number(values.text("SLURM_PROCID")),
                values.size("SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"),
                "");
    }

    private static Claim pmix(Values values) {
        return new Claim(
                Launcher.PMIX,
                values.text("PMIX_NAMESPACE"),
                "",
                number(values.text("PMIX_RANK")),
                values.size("OMPI_COMM_WORLD_SIZE"),
                values.text("PMIX_SERVER_TMPDIR"));
    }

    /** With {@code -pmi-port}, Hydra sets PMI_ID in place of PMI_RANK. */
    private static Claim hydra(Values values) {
        return new Claim(
                Launcher.HYDRA,
                "",
                "",
                number(values.text("PMI_ID", "PMI_RANK")),
                values.size("PMI_SIZE"),
                values.text("PMI_PORT", "PMI_FD"));
    }

    /** A run that was given no id is called "none". Across hosts, only its master's address names it. */
    private static Claim torchrun(Values values) {
        String id = values.text("TORCHELASTIC_RUN_ID");
        String master = values.text("MASTER_ADDR") + ":" + values.text("MASTER_PORT");
        int size = values.size("WORLD_SIZE");
        String unnamed = size > values.size("LOCAL_WORLD_SIZE") ? master : "";
        return new Claim(
                Launcher.TORCHRUN,
                id.equals("none") ? unnamed : id,
                values.text("TORCHELASTIC_RESTART_COUNT"),
                number(values.text("RANK")),
                size,
                master);
    }

    /** Returns -1 for anything but a few digits. */
    static int number(String text) {
        if (text.isEmpty() || text.length() > MAX_DIGITS) {
            return -1;
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(text);
    }

    private static final class Values {
        private final Map<String, String> byName = new HashMap<>();

        Values(String environ) {
            for (int start = 0, end; start < environ.length(); start = end + 1) {
                end = environ.indexOf('\0', start);
                end = end < 0 ? environ.length() : end;
                if (isWanted(environ, start)) {
                    String[] entry = environ.substring(start, end).split("=", 2);
                    byName.putIfAbsent(entry[0], entry.length < 2 ? "" : entry[1]);
                }
            }
        }

        private static boolean isWanted(String environ, int start) {
            for (String prefix : PREFIXES) {
                if (environ.startsWith(prefix, start)) {
                    return true;
                }
            }
            return false;
        }

        boolean has(String name) {
            return !byName.getOrDefault(name, "").isEmpty();
        }

        /** Returns the first that is set. */
        String text(String... names) {
            return Stream.of(names)
                    .filter(this::has)
                    .findFirst()
                    .map(name -> Text.truncate(byName.getOrDefault(name, ""), MAX_VALUE_BYTES))
                    .orElse("");
        }

        int size(String... names) {
            return Math.max(0, number(text(names)));
        }
    }
}
