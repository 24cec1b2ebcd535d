package org.dssflux.transport.proc;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/**
 * One rank with its descendants, or one watched process, at the time of its {@link HostReport}. Its host, pid and start
 * identify it for life. A figure that could not be read is zero. Counters never fall.
 *
 * @param step what it belongs to
 * @param rank its number in the step, or {@link #NO_RANK}
 * @param pid the process that the launcher started
 * @param started when that process started, which like {@code ps} may be up to a second early; or {@link Instant#EPOCH} if unknown
 * @param command that process's short name, which it may change
 * @param state the kernel's state letter; {@code R} if any of its processes runs; or {@link #ENDED}
 * @param threads the threads of all its processes
 * @param priority the kernel's scheduling priority
 * @param cpuTime user and system time since it started
 * @param cpus the CPUs that it may use
 * @param lastCpu the CPU that it last ran on
 * @param memory what it holds
 * @param readBytes what it has got from {@code read} and its like: of files, cached or not, pipes and terminals
 * @param writtenBytes what it has given to {@code write} and its like
 * @param cgroup what limits its memory
 */
public record RankSample(
        JobStep step,
        int rank,
        int pid,
        Instant started,
        String command,
        char state,
        int threads,
        int priority,
        Duration cpuTime,
        CpuSet cpus,
        int lastCpu,
        Memory memory,
        long readBytes,
        long writtenBytes,
        Cgroup cgroup) {

    /** The rank of a process that belongs to no parallel job. */
    public static final int NO_RANK = ProcessSample.NO_RANK;

    /**
     * The state of a rank that has gone while its cgroup's count of out-of-memory kills rose. It is reported this once
     * more, with its last figures and the new count. Any other rank that ends is just missing from the next report.
     */
    public static final char ENDED = 'X';

    private static final long GRAIN = 64 * 1024;
    private static final long VIRTUAL_GRAIN = 1024 * 1024;

    /** Refuses null, and cuts times to milliseconds. */
    public RankSample {
        Objects.requireNonNull(step, "step");
        Objects.requireNonNull(command, "command");
        Objects.requireNonNull(cpus, "cpus");
        Objects.requireNonNull(memory, "memory");
        Objects.requireNonNull(cgroup, "cgroup");
        started = started.truncatedTo(ChronoUnit.MILLIS);
        cpuTime = cpuTime.truncatedTo(ChronoUnit.MILLIS);
    }

    /**
     * Returns this as an agent reports it: with sizes to the nearest 64 KiB, and virtual sizes to the nearest MiB. The
     * digits below are mostly noise, and would take a third of a recording.
     */
    @CheckReturnValue
    public RankSample rounded() {
        return new RankSample(
                step,
                rank,
                pid,
                started,
                command,
                state,
                threads,
                priority,
                cpuTime,
                cpus,
                lastCpu,
                new Memory(
                        nearest(memory.rssBytes, GRAIN),
                        nearest(memory.peakRssBytes, GRAIN),
                        nearest(memory.pssBytes, GRAIN),
                        nearest(memory.virtualBytes, VIRTUAL_GRAIN),
                        nearest(memory.peakVirtualBytes, VIRTUAL_GRAIN)),
                nearest(readBytes, GRAIN),
                nearest(writtenBytes, GRAIN),
                new Cgroup(cgroup.id, cgroup.limitBytes, nearest(cgroup.usedBytes, GRAIN), cgroup.oomKills));
    }

    /** Returns what a PSTAT has room for. */
    public ProcessSample toProcessSample(String host, Instant time) {
        ProcessStats stats = new ProcessStats(
                StatNames.fitted(StatNames.withoutDomain(host)),
                rank,
                pid,
                StatNames.fitted(command),
                state,
                Timeval.of(cpuTime),
                priority,
                (short) Math.min(threads, Short.MAX_VALUE),
                mebibytes(memory.pssBytes),
                mebibytes(memory.virtualBytes),
                mebibytes(memory.rssBytes),
                mebibytes(memory.peakVirtualBytes),
                (short) lastCpu,
                Timeval.of(time));
        return new ProcessSample(stats, step.job(), step.slurmJob(), step.user(), host);
    }

    static float mebibytes(long bytes) {
        return bytes / (1024f * 1024);
    }

    private static long nearest(long bytes, long grain) {
        return (bytes + grain / 2) / grain * grain;
    }

    /**
     * The memory of a rank's processes. Resident sizes include huge pages and mapped shared memory.
     *
     * @param rssBytes what is resident, with a shared page counted in each process that maps it
     * @param peakRssBytes the most that has been resident, also between samples
     * @param pssBytes what is resident, with a shared page divided among those that map it. The shared part is
     *     measured now and then; until the first time, this is the RSS
     * @param virtualBytes the address space
     * @param peakVirtualBytes the most address space that it has had
     */
    public record Memory(long rssBytes, long peakRssBytes, long pssBytes, long virtualBytes, long peakVirtualBytes) {}

    /**
     * The control group whose memory limit is the lowest above a rank. Ranks often share one, so count each id of a host
     * once. If none has a limit, all but the kills are zero.
     *
     * @param id what tells it from the host's others
     * @param limitBytes its limit, or zero for none
     * @param usedBytes what all its processes hold, less the cache of files, which the kernel can take back
     * @param oomKills how many of its processes the kernel has killed for lack of memory, also before this rank started.
     *     Without a limit, and in version 1 of cgroups, only those of the rank's own cgroup count
     */
    public record Cgroup(long id, long limitBytes, long usedBytes, long oomKills) {
        /** Where there is no memory controller, or it cannot be read. */
        public static final Cgroup UNKNOWN = new Cgroup(0, 0, 0, 0);
    }
}
