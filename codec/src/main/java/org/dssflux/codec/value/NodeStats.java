package org.dssflux.codec.value;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One sample of one host (NODE_STAT). Sizes are in MiB. A stock C peer can send this type but not
 * receive it: its unpack frees the result.
 *
 * @param load1 the load average over one minute
 * @param load5 over five minutes
 * @param load15 over fifteen minutes
 * @param totalMemory all usable memory
 * @param freeMemory memory that holds nothing
 * @param buffers block device buffers
 * @param cached the page cache
 * @param swapCached memory that is also in swap
 * @param swapTotal all swap space
 * @param swapFree unused swap space
 * @param mapped files mapped into memory
 * @param sampleTime when this was sampled, since the epoch
 * @param disks counters for each disk
 * @param interfaces counters for each network interface
 */
public record NodeStats(
        float load1,
        float load5,
        float load15,
        float totalMemory,
        float freeMemory,
        float buffers,
        float cached,
        float swapCached,
        float swapTotal,
        float swapFree,
        float mapped,
        Timeval sampleTime,
        List<Disk> disks,
        List<Interface> interfaces) {

    /** Copies the lists. */
    public NodeStats {
        Objects.requireNonNull(sampleTime, "sampleTime");
        disks = List.copyOf(disks);
        interfaces = List.copyOf(interfaces);
    }

    /**
     * The unsigned counters of one line of {@code /proc/diskstats}.
     *
     * @param name the device
     * @param readsCompleted finished reads
     * @param readsMerged reads joined to a neighbour
     * @param sectorsRead sectors of 512 bytes read
     * @param millisReading time spent on reads
     * @param writesCompleted finished writes
     * @param writesMerged writes joined to a neighbour
     * @param sectorsWritten sectors of 512 bytes written
     * @param millisWriting time spent on writes
     * @param iosInProgress requests under way now
     * @param millisIo time with any request under way
     * @param weightedMillisIo that time, weighted by the number of requests
     */
    public record Disk(
            @Nullable String name,
            long readsCompleted,
            long readsMerged,
            long sectorsRead,
            long millisReading,
            long writesCompleted,
            long writesMerged,
            long sectorsWritten,
            long millisWriting,
            long iosInProgress,
            long millisIo,
            long weightedMillisIo) {}

    /**
     * The unsigned counters of one network interface.
     *
     * @param name the interface
     * @param bytesReceived bytes in
     * @param packetsReceived packets in
     * @param receiveErrors bad packets in
     * @param bytesSent bytes out
     * @param packetsSent packets out
     * @param sendErrors failures to send
     */
    public record Interface(
            @Nullable String name,
            long bytesReceived,
            long packetsReceived,
            long receiveErrors,
            long bytesSent,
            long packetsSent,
            long sendErrors) {}
}
