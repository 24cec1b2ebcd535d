package org.dssflux.transport.proc;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Knows launchers and their daemons by their names and command lines. */
final class Launchers {
    /** As the kernel has them, in at most 15 bytes. */
    private static final Set<String> NAMES = Set.of(
            "mpirun",
            "mpiexec",
            "orterun",
            "orted",
            "prterun",
            "prun",
            "prte",
            "prted",
            "hydra_pmi_proxy",
            "hydra_bstrap_pr",
            "pmi_proxy",
            "srun",
            "salloc",
            "slurmstepd",
            "torchrun",
            "pt_elastic");

    private static final Pattern TORCHRUN = Pattern.compile("(.*/)?torchrun|torch\\.distributed\\.(run|launch)");
    private static final Pattern SHELL_STEP = Pattern.compile("^slurmstepd: \\[[^.]*\\.(batch|extern|interactive)");

    /** Room for {@code python -u -m}. */
    private static final int INTERPRETER_WORDS = 4;

    private Launchers() {}

    static boolean isName(String command) {
        return NAMES.contains(command) || command.startsWith("mpirun.") || command.startsWith("mpiexec.");
    }

    static boolean isLauncher(String command, List<String> arguments) {
        if (isName(command)) {
            // An Open MPI program that no launcher has spoken to starts a daemon for itself.
            return arguments.stream().noneMatch(argument -> argument.startsWith("--singleton"));
        }
        return command.startsWith("python")
                && arguments.stream().limit(INTERPRETER_WORDS).anyMatch(TORCHRUN.asMatchPredicate());
    }

    /** Tells whether this is a {@code slurmstepd} that runs a job's own shell. */
    static boolean runsJobShell(List<String> arguments) {
        return SHELL_STEP.matcher(String.join(" ", arguments)).find();
    }

    /** Returns the argument that follows an option, or nothing. */
    static String option(List<String> arguments, String name) {
        int at = arguments.indexOf(name);
        return at < 0 || at + 1 == arguments.size() ? "" : arguments.get(at + 1);
    }
}
