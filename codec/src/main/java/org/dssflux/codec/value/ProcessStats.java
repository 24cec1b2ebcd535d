package org.dssflux.codec.value;

import java.util.Objects;

/**
 * One sample of one process (PSTAT). Sizes are in MiB.
 *
 * @param node the host; writing fails above {@link #MAX_TEXT_BYTES}, see {@link Text#truncate}
 * @param rank the MPI rank
 * @param pid the process id
 * @param command the program's short name, limited like {@code node}
 * @param state the kernel's state letter, such as {@code R}; one byte
 * @param cpuTime user plus system time
 * @param priority the scheduling priority
 * @param threads the number of threads
 * @param pss the proportional set size
 * @param vsize the virtual size
 * @param rss the resident size
 * @param peakVsize the greatest virtual size so far
 * @param processor the CPU it last ran on
 * @param sampleTime when this was sampled, since the epoch
 */
public record ProcessStats(
        String node,
        int rank,
        int pid,
        String command,
        char state,
        Timeval cpuTime,
        int priority,
        short threads,
        float pss,
        float vsize,
        float rss,
        float peakVsize,
        short processor,
        Timeval sampleTime) {
    /** The most bytes that C has room for in {@code node} and {@code command}. */
    public static final int MAX_TEXT_BYTES = 31;

    /** Refuses null, and a state that is not one byte. */
    public ProcessStats {
        Objects.requireNonNull(node, "node");
        Objects.requireNonNull(command, "command");
        Objects.requireNonNull(cpuTime, "cpuTime");
        Objects.requireNonNull(sampleTime, "sampleTime");
        RangeChecks.unsigned("state", state, 8);
    }
}
