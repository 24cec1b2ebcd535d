package org.dssflux.transport.proc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.DssException;

/** One process: its line of figures, and the way to its other files. Times are in clock ticks. */
record Task(
        Path directory,
        int pid,
        String command,
        char state,
        int parent,
        long ownTicks,
        long endedChildrenTicks,
        int priority,
        int threads,
        long startTicks,
        int processor) {

    /** The numbers that proc(5) gives the fields. */
    private static final int STATE = 3;

    private static final int PPID = 4;
    private static final int UTIME = 14;
    private static final int STIME = 15;
    private static final int CUTIME = 16;
    private static final int CSTIME = 17;
    private static final int PRIORITY = 18;
    private static final int NUM_THREADS = 20;
    private static final int STARTTIME = 22;
    private static final int PROCESSOR = 39;

    static Optional<Task> read(Path root, int pid) {
        Path directory = root.resolve(Integer.toString(pid));
        String line = ProcFiles.orEmpty(directory.resolve("stat"));
        if (line.isEmpty()) {
            return Optional.empty();
        }
        try {
            // The command may hold spaces, line breaks and parentheses of its own.
            int commandEnd = line.lastIndexOf(')');
            List<String> fields = ProcFiles.words(line.substring(commandEnd + 1));
            return Optional.of(new Task(
                    directory,
                    pid,
                    line.substring(line.indexOf('(') + 1, commandEnd),
                    fields.get(0).charAt(0),
                    (int) number(fields, PPID),
                    number(fields, UTIME) + number(fields, STIME),
                    number(fields, CUTIME) + number(fields, CSTIME),
                    (int) number(fields, PRIORITY),
                    (int) number(fields, NUM_THREADS),
                    number(fields, STARTTIME),
                    (int) number(fields, PROCESSOR)));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new DssException(directory.resolve("stat") + " is not in Linux's format: " + e, e);
        }
    }

    private static long number(List<String> fields, int field) {
        return Long.parseLong(fields.get(field - STATE));
    }

    List<String> arguments() {
        return ProcFiles.nulSeparated(file("cmdline"));
    }

    Membership membership() {
        return Membership.of(ProcFiles.nulSeparated(file("environ")));
    }

    /** Empty once the process has ended. */
    Optional<Memory> memory() {
        // The rollup came with Linux 4.14.
        String maps = file(Files.exists(directory.resolve("smaps_rollup")) ? "smaps_rollup" : "smaps");
        String status = file("status");
        if (status.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Memory(
                ProcFiles.mebibytes(maps, "Pss:"),
                ProcFiles.mebibytes(status, "VmSize:"),
                ProcFiles.mebibytes(status, "VmRSS:"),
                ProcFiles.mebibytes(status, "VmPeak:")));
    }

    String user() {
        try {
            return Files.getOwner(directory).getName();
        } catch (IOException e) {
            return "";
        }
    }

    private String file(String name) {
        return ProcFiles.orEmpty(directory.resolve(name));
    }

    /** Sizes in MiB. */
    record Memory(float pss, float vsize, float rss, float peakVsize) {
        Memory plus(Memory other) {
            return new Memory(pss + other.pss, vsize + other.vsize, rss + other.rss, peakVsize + other.peakVsize);
        }
    }
}
