package org.dssflux.transport.proc;

import static org.dssflux.transport.proc.ProcFiles.mebibytes;
import static org.dssflux.transport.proc.ProcFiles.words;

import java.nio.file.Path;
import java.util.List;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;

/** Makes a NODE_STAT of {@code loadavg}, {@code meminfo}, {@code diskstats} and {@code net/dev}. */
final class NodeFiles {
    private static final int DISK_NAME = 2;
    private static final int DISK_COUNTERS = 11;
    private static final int FIRST_TRANSMIT_COLUMN = 8;

    private NodeFiles() {}

    static NodeStats read(Path root, Timeval now) {
        List<String> load = words(ProcFiles.required(root.resolve("loadavg")));
        String memory = ProcFiles.required(root.resolve("meminfo"));
        try {
            return new NodeStats(
                    Float.parseFloat(load.get(0)),
                    Float.parseFloat(load.get(1)),
                    Float.parseFloat(load.get(2)),
                    mebibytes(memory, "MemTotal:"),
                    mebibytes(memory, "MemFree:"),
                    mebibytes(memory, "Buffers:"),
                    mebibytes(memory, "Cached:"),
                    mebibytes(memory, "SwapCached:"),
                    mebibytes(memory, "SwapTotal:"),
                    mebibytes(memory, "SwapFree:"),
                    mebibytes(memory, "Mapped:"),
                    now,
                    disks(ProcFiles.orEmpty(root.resolve("diskstats"))),
                    interfaces(ProcFiles.orEmpty(root.resolve("net/dev"))));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new DssException("the host's figures under " + root + " are not in Linux's format: " + e, e);
        }
    }

    private static List<NodeStats.Disk> disks(String table) {
        return table.lines()
                .map(ProcFiles::words)
                .filter(columns -> columns.size() > DISK_NAME + DISK_COUNTERS)
                .map(columns -> {
                    long[] n = counters(columns.subList(DISK_NAME + 1, DISK_NAME + 1 + DISK_COUNTERS));
                    return new NodeStats.Disk(
                            columns.get(DISK_NAME), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10]);
                })
                .toList();
    }

    private static List<NodeStats.Interface> interfaces(String table) {
        return table.lines()
                .filter(line -> line.contains(":"))
                .map(line -> {
                    // A wide first number follows the colon without a space.
                    int colon = line.lastIndexOf(':');
                    long[] n = counters(words(line.substring(colon + 1)));
                    int sent = FIRST_TRANSMIT_COLUMN;
                    return new NodeStats.Interface(
                            line.substring(0, colon).strip(), n[0], n[1], n[2], n[sent], n[sent + 1], n[sent + 2]);
                })
                .toList();
    }

    private static long[] counters(List<String> columns) {
        return columns.stream().mapToLong(Long::parseUnsignedLong).toArray();
    }
}
