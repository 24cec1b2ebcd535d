package org.dssflux.transport.proc;

import java.nio.file.Path;
import org.dssflux.codec.DssException;

/**
 * The line of figures that a process or a thread has in its stat file. Times are in clock ticks.
 *
 * @param image where its code and stack lie, which changes when it starts another program
 */
record Task(
        String command,
        char state,
        int parent,
        int group,
        boolean isKernels,
        long ownTicks,
        long endedChildrenTicks,
        int priority,
        int threads,
        long startTicks,
        long image,
        int processor) {

    /** USER_HZ, which is part of Linux's ABI and does not follow the kernel's own timer. */
    static final long MILLIS_PER_TICK = 10;

    /** The numbers that proc(5) gives the fields. */
    private static final int STATE = 3;

    private static final int PPID = 4;
    private static final int PGRP = 5;
    private static final int FLAGS = 9;
    private static final int UTIME = 14;
    private static final int STIME = 15;
    private static final int CUTIME = 16;
    private static final int CSTIME = 17;
    private static final int PRIORITY = 18;
    private static final int NUM_THREADS = 20;
    private static final int STARTTIME = 22;
    private static final int STARTCODE = 26;
    private static final int STARTSTACK = 28;
    private static final int PROCESSOR = 39;

    private static final long PF_KTHREAD = 0x0020_0000;

    static Task parse(String line, Path file) {
        try {
            // The command may hold spaces, line breaks and parentheses of its own.
            int commandEnd = line.lastIndexOf(')');
            Fields fields = new Fields(line, commandEnd + 2);
            return new Task(
                    line.substring(line.indexOf('(') + 1, commandEnd),
                    line.charAt(commandEnd + 2),
                    (int) fields.number(PPID),
                    (int) fields.number(PGRP),
                    (fields.number(FLAGS) & PF_KTHREAD) != 0,
                    fields.number(UTIME) + fields.number(STIME),
                    fields.number(CUTIME) + fields.number(CSTIME),
                    (int) fields.number(PRIORITY),
                    (int) fields.number(NUM_THREADS),
                    fields.number(STARTTIME),
                    31 * fields.number(STARTCODE) + fields.number(STARTSTACK),
                    (int) fields.number(PROCESSOR));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new DssException(file + " is not in Linux's format: " + e, e);
        }
    }

    /** It has ended, and nobody has waited for it yet. */
    boolean isZombie() {
        return state == 'Z' && threads <= 1;
    }

    /** The first thread has ended, which makes the process look like a zombie, and others go on. */
    boolean hasLostFirstThread() {
        return state == 'Z' && threads > 1;
    }

    /** Walks forward through the line, and makes no strings. */
    private static final class Fields {
        private final String line;
        private int start;
        private int field = STATE;

        Fields(String line, int start) {
            this.line = line;
            this.start = start;
        }

        long number(int wanted) {
            for (; field < wanted; field++) {
                start = end() + 1;
            }
            return line.charAt(start) == '-'
                    ? Long.parseLong(line, start, end(), 10)
                    : Long.parseUnsignedLong(line, start, end(), 10);
        }

        private int end() {
            int space = line.indexOf(' ', start);
            return space < 0 ? line.stripTrailing().length() : space;
        }
    }
}
