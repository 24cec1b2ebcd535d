package org.dssflux.cli.collect;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.dssflux.cli.ranks.Monitors;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.proc.ProcessSample;
import org.dssflux.transport.proc.Sampler;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which processes an agent reports. */
final class Selection {
    @Option(names = "--pid", split = ",", paramLabel = "PID", description = "Report these processes, not the ranks.")
    List<Integer> pids = new ArrayList<>();

    @Option(
            names = "--match",
            paramLabel = "REGEX",
            description = "Report the processes whose command line holds a match, not the ranks.")
    @Nullable
    Pattern match;

    /** A pid that names nothing from the start is a slip, and would otherwise give empty reports for ever. */
    void check(Sampler sampler) {
        for (int pid : pids) {
            if (sampler.process(pid).isEmpty()) {
                throw new Failure("--pid " + pid + ": no such process on " + sampler.host());
            }
        }
    }

    Report sample(Sampler sampler) {
        List<ProcessSample> processes = pids.isEmpty() && match == null
                ? sampler.ranksExcept(Monitors::isMonitor)
                : sampler.processes((pid, arguments) -> pids.contains(pid) || matches(pid, arguments));
        return new Report(sampler.host(), sampler.node(), processes);
    }

    private boolean matches(int pid, List<String> arguments) {
        // An agent's own command line, and its launcher's, hold the pattern too.
        return match != null
                && !Monitors.isMonitor(pid, arguments)
                && match.matcher(String.join(" ", arguments)).find();
    }
}
