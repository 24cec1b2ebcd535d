package org.dssflux.cli.ranks;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises this process and any {@code dss agent}: started by an MPI launcher, they look like ranks. */
public final class Monitors {
    private static final long SELF = ProcessHandle.current().pid();

    /** The launcher script, the jar with or without a version, or the main class. */
    private static final Pattern DSS = Pattern.compile("(.*/)?(dss|dss[^/]*\\.jar)|org\\.dssflux\\.cli\\.Dss");

    private Monitors() {}

    /** Decides as a {@link org.dssflux.transport.proc.Sampler.Filter} does. */
    public static boolean isMonitor(int pid, List<String> arguments) {
        return pid == SELF
                || IntStream.range(1, arguments.size())
                        .anyMatch(i -> arguments.get(i).equals("agent")
                                && DSS.matcher(arguments.get(i - 1)).matches());
    }
}
