package org.dssflux.transport.proc;

import static org.dssflux.codec.buffer.DssTypes.NODE_STAT;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/**
 * A report made of Open MPI's own types, as a C program can pack it and as older recordings hold it.
 *
 * @param host the host's name in full
 * @param node the host's own figures
 * @param processes all its ranks or watched processes
 */
public record PstatReport(String host, NodeStats node, List<ProcessSample> processes) {
    private static final MessageCodec<ProcessSample> PROCESS = MessageCodec.of(
            ProcessSample::new,
            item(PSTAT, ProcessSample::stats),
            item(STRING, ProcessSample::job),
            item(STRING, ProcessSample::slurmJob),
            item(STRING, ProcessSample::user),
            item(STRING, ProcessSample::host));

    /** Its items. */
    public static final MessageCodec<PstatReport> CODEC = MessageCodec.of(
            PstatReport::new,
            item(STRING, PstatReport::host),
            item(NODE_STAT, PstatReport::node),
            item(PROCESS.repeated(), PstatReport::processes));

    /** One report to a frame on tag 300, in described mode. */
    public static final Topic<PstatReport> TOPIC = Topic.of(300, CODEC).withMode(Mode.DESCRIBED);

    private static final double MIB = 1024 * 1024;

    /** Refuses null, and copies the list. */
    public PstatReport {
        Objects.requireNonNull(host, "host");
        Objects.requireNonNull(node, "node");
        processes = List.copyOf(processes);
    }

    /**
     * Converts this. What it has no place for is unknown, the interval among it. A rank's peak RSS is its present one, and
     * the host's available memory is what is free, buffers or cache.
     *
     * @throws IllegalArgumentException if it has more than {@link HostReport#MAX_RANKS} processes
     */
    public HostReport toHostReport() {
        HostSample.Memory memory = new HostSample.Memory(
                bytes(node.totalMemory()),
                bytes(node.freeMemory()) + bytes(node.buffers()) + bytes(node.cached()),
                bytes(node.freeMemory()),
                bytes(node.buffers()),
                bytes(node.cached()),
                0,
                bytes(node.mapped()),
                0,
                bytes(node.swapTotal()),
                bytes(node.swapFree()),
                bytes(node.swapCached()));
        return new HostReport(
                host,
                Instant.ofEpochMilli(millis(node.sampleTime())),
                Duration.ZERO,
                new HostSample(0, node.load1(), node.load5(), node.load15(), memory, node.disks(), node.interfaces()),
                processes.stream().map(PstatReport::toRank).toList());
    }

    private static RankSample toRank(ProcessSample process) {
        ProcessStats stats = process.stats();
        Launcher launcher = process.job().isEmpty() ? Launcher.NONE : Launcher.PMIX;
        long rss = bytes(stats.rss());
        return new RankSample(
                new JobStep(launcher, process.job(), "", process.slurmJob(), process.user(), 0),
                stats.rank(),
                stats.pid(),
                Instant.EPOCH,
                stats.command(),
                stats.state(),
                stats.threads(),
                stats.priority(),
                Duration.ofMillis(millis(stats.cpuTime())),
                CpuSet.UNKNOWN,
                stats.processor(),
                new RankSample.Memory(rss, rss, bytes(stats.pss()), bytes(stats.vsize()), bytes(stats.peakVsize())),
                0,
                0,
                RankSample.Cgroup.UNKNOWN);
    }

    private static long bytes(float mebibytes) {
        return Math.round(mebibytes * MIB);
    }

    /** Through a real, so that no peer's value can overflow. */
    private static long millis(Timeval time) {
        return Math.round(time.seconds() * 1e3 + time.microseconds() / 1e3);
    }
}
