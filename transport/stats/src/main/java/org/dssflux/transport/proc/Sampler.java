package org.dssflux.transport.proc;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;

/**
 * Takes samples of one host. Each call reads afresh and blocks while it does, so keep it off event loops:
 *
 * <pre>{@code
 * Mono.fromCallable(sampler::ranks).subscribeOn(Schedulers.boundedElastic())
 * }</pre>
 *
 * <p>A figure that this user may not read, or that the system does not keep, is zero. A process that ends while it
 * is being read is left out. A PSTAT's host is cut at the first dot, as Open MPI does, and its texts are cut to
 * fit. Samplers hold nothing that needs closing, and can be shared between threads.
 */
public sealed interface Sampler permits ProcSampler, HandleSampler {
    /**
     * Returns a sampler of this host. Without Linux's {@code /proc} it gives what {@link ProcessHandle} knows: pid,
     * command, user and CPU time, with {@code ?} as the state.
     */
    static Sampler local() {
        Path proc = Path.of("/proc");
        Clock clock = Clock.systemUTC();
        return Files.exists(proc.resolve("self/stat")) ? of(proc, clock) : new HandleSampler(clock);
    }

    /** Returns a sampler of a {@code /proc} that is mounted or saved at {@code root}, with times from a clock. */
    static Sampler of(Path root, Clock clock) {
        return new ProcSampler(root, clock);
    }

    /**
     * Returns the host's name in full.
     *
     * @throws DssException if it cannot be read
     */
    String host();

    /**
     * Samples the host's load, memory, disks and network interfaces.
     *
     * @throws DssException if the load or the memory cannot be read
     */
    NodeStats node();

    /**
     * Samples one process, without its descendants. Empty if there is no such process.
     *
     * @throws DssException if the host's name cannot be read, or the process's figures are not in Linux's format
     */
    Optional<ProcessSample> process(int pid);

    /**
     * Samples each selected process, without its descendants, in order of pid.
     *
     * @throws DssException if the processes cannot be listed
     */
    List<ProcessSample> processes(Filter selected);

    /**
     * Samples the ranks on this host whose environment this user may read, in order of job and rank.
     *
     * <p>A rank is a process that a {@link Launcher} started. So that wrapper scripts work, the CPU time, memory and
     * threads of its descendants count towards it, and it is running if one of them is. A {@link RankWatch} also
     * remembers ranks that change their environment, and descendants that nobody waited for.
     *
     * @throws DssException if the processes cannot be listed, or there is no {@code /proc}
     */
    default List<ProcessSample> ranks() {
        return ranksExcept((pid, arguments) -> false);
    }

    /**
     * Returns {@link #ranks()} without monitors that the MPI launcher started too. An ignored process and its
     * descendants count towards no rank, and a rank that runs nothing else is left out.
     *
     * @throws DssException if the processes cannot be listed, or there is no {@code /proc}
     */
    List<ProcessSample> ranksExcept(Filter ignored);

    /** Picks processes. It may be called on another thread than the sampler was. */
    @FunctionalInterface
    interface Filter {
        /** Decides on one process. The arguments start with the program, and are empty if they cannot be read. */
        boolean matches(int pid, List<String> arguments);
    }
}
