package org.dssflux.transport.proc;

import static org.dssflux.transport.proc.ProcFiles.bytes;
import static org.dssflux.transport.proc.ProcFiles.words;

import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;
import org.jspecify.annotations.Nullable;

/** Reads the host's own files, within a round. A file that is blocked keeps its last text. */
final class NodeFiles {
    private static final int DISK_NAME = 2;
    private static final int DISK_COUNTERS = 11;
    private static final int FIRST_TRANSMIT_COLUMN = 8;

    /** The kernel adds a number to the disk's name, after a "p" if that ends in a digit. */
    private static final Pattern PARTITION = Pattern.compile("(?:(.*\\d)p|(.*\\D))\\d+");

    /** These pass their requests on to other devices, which count them too. */
    private static final Pattern STACKED = Pattern.compile("(dm-|md|loop|bcache|drbd)\\d.*");

    private static final Pattern CPU_LINE = Pattern.compile("^cpu(\\d+) ", Pattern.MULTILINE);

    private final ProcReader reader;
    private final Path root;
    private final Map<String, String> lastTexts = new HashMap<>();

    /** Both come from {@code stat}, which is long on a large host, and so is read only when it must be. */
    private @Nullable Instant boot;

    private final BitSet online = new BitSet();

    NodeFiles(ProcReader reader, Path root) {
        this.reader = reader;
        this.root = root;
    }

    String host() {
        return required("sys/kernel/hostname").strip();
    }

    void beginRound() {
        boot = null;
        if (online.isEmpty()) {
            CPU_LINE.matcher(text("stat")).results().forEach(line -> online.set(Integer.parseInt(line.group(1))));
        }
    }

    /** It moves whenever the clock is set, as it often is just after a host has started its agent. */
    Instant boot() {
        if (boot == null) {
            boot = Instant.ofEpochSecond(ProcFiles.number(text("stat"), "btime "));
        }
        return boot;
    }

    BitSet online() {
        return online;
    }

    HostSample sample() {
        List<String> load = words(required("loadavg"));
        try {
            return new HostSample(
                    online.cardinality(),
                    Float.parseFloat(load.get(0)),
                    Float.parseFloat(load.get(1)),
                    Float.parseFloat(load.get(2)),
                    memory(required("meminfo")),
                    disks(text("diskstats")),
                    interfaces(text("net/dev")));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new DssException("the host's figures under " + root + " are not in Linux's format: " + e, e);
        }
    }

    private String text(String name) {
        reader.tryRead(root.resolve(name)).ifPresent(text -> lastTexts.put(name, text));
        return lastTexts.getOrDefault(name, "");
    }

    private String required(String name) {
        String text = text(name);
        if (text.isEmpty()) {
            throw new DssException("cannot read " + root.resolve(name));
        }
        return text;
    }

    private static HostSample.Memory memory(String table) {
        // The line for huge pages of all sizes came with Linux 4.16.
        long huge = Math.max(
                bytes(table, "Hugetlb:"), ProcFiles.number(table, "HugePages_Total:") * bytes(table, "Hugepagesize:"));
        return new HostSample.Memory(
                bytes(table, "MemTotal:"),
                bytes(table, "MemAvailable:"),
                bytes(table, "MemFree:"),
                bytes(table, "Buffers:"),
                bytes(table, "Cached:"),
                bytes(table, "Shmem:"),
                bytes(table, "Mapped:"),
                huge,
                bytes(table, "SwapTotal:"),
                bytes(table, "SwapFree:"),
                bytes(table, "SwapCached:"));
    }

    private static List<NodeStats.Disk> disks(String table) {
        List<List<String>> rows = table.lines()
                .map(ProcFiles::words)
                .filter(columns -> columns.size() > DISK_NAME + DISK_COUNTERS)
                .toList();
        Set<String> names = rows.stream().map(columns -> columns.get(DISK_NAME)).collect(Collectors.toSet());
        return rows.stream()
                .filter(columns -> isWholeDisk(columns.get(DISK_NAME), names))
                .map(columns -> {
                    long[] n = counters(columns.subList(DISK_NAME + 1, DISK_NAME + 1 + DISK_COUNTERS));
                    return new NodeStats.Disk(
                            columns.get(DISK_NAME), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10]);
                })
                .filter(disk -> disk.readsCompleted() != 0 || disk.writesCompleted() != 0 || disk.iosInProgress() != 0)
                .toList();
    }

    private static boolean isWholeDisk(String name, Set<String> all) {
        Matcher partition = PARTITION.matcher(name);
        return !STACKED.matcher(name).matches()
                && !(partition.matches() && all.contains(partition.group(partition.group(1) == null ? 2 : 1)));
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
