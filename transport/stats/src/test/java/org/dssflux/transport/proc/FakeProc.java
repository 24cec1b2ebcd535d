package org.dssflux.transport.proc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.stream.Stream;

/** A {@code /proc} in a directory, whose processes a test starts, changes and ends. */
final class FakeProc {
    static final int SELF = 5000;

    final Path root;

    FakeProc(Path directory) {
        root = directory.resolve("proc");
        write("sys/kernel/hostname", "node7\n");
        write("loadavg", "1.00 2.00 3.00 1/100 999\n");
        write("meminfo", "MemTotal: 1024 kB\n");
        write("stat", "cpu  1 2 3\ncpu0 1\ncpu1 1\ncpu2 1\ncpu3 1\nbtime 1700000000\n");
        write(SELF + "/mountinfo", "");
        link("self", "" + SELF);
    }

    RankWatch ranks() {
        return watch(ProcWatch.Scope.ranks((pid, arguments) -> arguments.contains("monitor"), RankFinder.NO_ROOT));
    }

    RankWatch watch(ProcWatch.Scope scope) {
        return new RankWatch(Sampler.of(root, Clock.systemUTC()), scope);
    }

    /** The command line and the environment are split at spaces. */
    Entry start(int pid, int parent, String commandLine, String environment) {
        return new Entry(pid, parent).exec(commandLine, environment).memory(1, 1);
    }

    void write(String name, String text) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void link(String name, String target) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            Files.createSymbolicLink(root.resolve(name), Path.of(target));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final class Entry {
        private final int pid;
        private int parent;
        private int group;
        private long start;
        private String command;
        private long stack;
        private long own;
        private long children;
        private int threads = 1;

        private Entry(int pid, int parent) {
            this.pid = pid;
            this.parent = parent;
            this.group = pid;
            this.start = pid;
        }

        Entry exec(String commandLine, String environment) {
            stack++;
            return title(commandLine, environment);
        }

        Entry title(String commandLine, String environment) {
            command = commandLine.split("[ :]", -1)[0];
            write(pid + "/cmdline", commandLine.replace(' ', '\0'));
            write(pid + "/environ", environment.replace(' ', '\0'));
            return stat();
        }

        Entry ticks(long ownTicks, long childrensTicks) {
            own = ownTicks;
            children = childrensTicks;
            return stat();
        }

        Entry family(int parentPid, int groupPid) {
            parent = parentPid;
            group = groupPid;
            return stat();
        }

        Entry startedAt(long ticks) {
            start = ticks;
            return stat();
        }

        Entry threads(int count) {
            threads = count;
            return stat();
        }

        Entry memory(int rssMib, int peakMib) {
            write(pid + "/status", "Name:\tx\nVmHWM:\t" + peakMib * 1024 + " kB\nVmRSS:\t" + rssMib * 1024 + " kB\n");
            return this;
        }

        private Entry stat() {
            write(pid + "/stat", line(own));
            return this;
        }

        String line(long ownTicks) {
            return "%d (%s) S %d %d 1 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 %d 0 %d 0 0 0 1 1 %d 0 0 0 0 0 0 0 0 0 17 0 0\n"
                    .formatted(pid, command, parent, group, ownTicks, children, threads, start, stack);
        }

        void end() {
            try (Stream<Path> files = Files.walk(root.resolve("" + pid))) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
