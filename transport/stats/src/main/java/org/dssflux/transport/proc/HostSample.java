package org.dssflux.transport.proc;

import java.util.List;
import java.util.Objects;
import org.dssflux.codec.value.NodeStats;

/**
 * A host's own figures. One that is unknown is zero.
 *
 * @param cpus how many CPUs are online
 * @param load1 the load average over one minute
 * @param load5 over five minutes
 * @param load15 over fifteen minutes
 * @param memory its memory and swap
 * @param disks the disks that have been used; not their partitions, nor devices that are built on them
 * @param interfaces its network interfaces
 */
public record HostSample(
        int cpus,
        float load1,
        float load5,
        float load15,
        Memory memory,
        List<NodeStats.Disk> disks,
        List<NodeStats.Interface> interfaces) {

    /** Refuses null, and copies the lists. */
    public HostSample {
        Objects.requireNonNull(memory, "memory");
        disks = List.copyOf(disks);
        interfaces = List.copyOf(interfaces);
    }

    /**
     * The figures of {@code /proc/meminfo}.
     *
     * @param totalBytes all usable memory
     * @param availableBytes what new programs could have without swapping
     * @param freeBytes what holds nothing
     * @param buffersBytes block device buffers
     * @param cachedBytes the page cache, which includes shared memory
     * @param sharedBytes shared memory, and files in {@code /dev/shm} or another tmpfs
     * @param mappedBytes files that are mapped
     * @param hugeBytes the pools of huge pages, which are not available even while unused
     * @param swapTotalBytes all swap space
     * @param swapFreeBytes unused swap space
     * @param swapCachedBytes memory that is also in swap
     */
    public record Memory(
            long totalBytes,
            long availableBytes,
            long freeBytes,
            long buffersBytes,
            long cachedBytes,
            long sharedBytes,
            long mappedBytes,
            long hugeBytes,
            long swapTotalBytes,
            long swapFreeBytes,
            long swapCachedBytes) {

        /** Returns what is not available. */
        public long usedBytes() {
            return totalBytes - availableBytes;
        }
    }
}
