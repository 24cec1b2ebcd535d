package org.dssflux.transport.proc;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dssflux.transport.proc.RankSample.Cgroup;
import org.jspecify.annotations.Nullable;

/** Reads the memory controller of either version of cgroups. Ranks share cgroups, so a round reads each file once. */
final class CgroupFiles {
    /** Version 1 has no word for "no limit", but a number just under 2^63. */
    private static final long UNLIMITED = 1L << 62;

    private static final int LONGEST_PAUSE_ROUNDS = 32;

    private final ProcReader reader;
    private final Path mountinfo;
    private final Map<Path, String> texts = new HashMap<>();

    private boolean hasSearched;
    private @Nullable Mount mount;

    private enum Version {
        ONE("memory.limit_in_bytes", "memory.usage_in_bytes", "memory.oom_control", "total_"),
        TWO("memory.max", "memory.current", "memory.events", "");

        final String limit;
        final String usage;
        final String events;
        final String subtreePrefix;

        Version(String limit, String usage, String events, String subtreePrefix) {
            this.limit = limit;
            this.usage = usage;
            this.events = events;
            this.subtreePrefix = subtreePrefix;
        }
    }

    /** In a container, the directory may show only the cgroups from {@code top} down. */
    private record Mount(Version version, Path top, Path directory) {}

    /** The cgroup with the lowest limit, if any has one, and the file that counts the kills. */
    private record Location(Version version, @Nullable Path limited, Path events) {}

    CgroupFiles(ProcReader reader, Path proc) {
        this.reader = reader;
        this.mountinfo = proc.resolve("self/mountinfo");
    }

    void forgetRound() {
        texts.clear();
    }

    Follower follower() {
        return new Follower();
    }

    /** Version 1 wins, since a host that mounts both has the controller there. */
    private @Nullable Mount mount() {
        if (!hasSearched) {
            Optional<String> table = reader.tryRead(mountinfo);
            for (String line : table.orElse("").lines().toList()) {
                List<String> words = ProcFiles.words(line);
                int type = words.indexOf("-") + 1;
                if (type < 6 || type + 2 >= words.size()) {
                    continue;
                }
                boolean isOne = words.get(type).equals("cgroup") && namesMemory(words.get(type + 2));
                if (isOne || (mount == null && words.get(type).equals("cgroup2"))) {
                    mount = new Mount(isOne ? Version.ONE : Version.TWO, Path.of(words.get(3)), Path.of(words.get(4)));
                }
            }
            hasSearched = table.isPresent();
        }
        return mount;
    }

    private static boolean namesMemory(String list) {
        return List.of(list.split(",", -1)).contains("memory");
    }

    private Optional<Location> locate(KnownProcess process) {
        Mount mounted = mount();
        if (mounted == null) {
            return Optional.empty();
        }
        return reader.read(process.file("cgroup"))
                .lines()
                .map(line -> line.split(":", 3))
                .filter(parts -> parts.length == 3)
                .filter(parts -> mounted.version == Version.ONE ? namesMemory(parts[1]) : parts[1].isEmpty())
                .findFirst()
                .flatMap(parts -> path(parts[2]))
                .filter(name -> name.startsWith(mounted.top))
                .map(name -> locate(mounted, mounted.directory.resolve(mounted.top.relativize(name))));
    }

    /** Empty for a cgroup outside this namespace, and for a name that this JVM's locale cannot spell. */
    private static Optional<Path> path(String name) {
        try {
            return name.startsWith("/..") ? Optional.empty() : Optional.of(Path.of(name));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private Location locate(Mount mounted, Path own) {
        Version version = mounted.version;
        Path limited = null;
        Path nearest = null;
        long lowest = UNLIMITED;
        for (Path group = own; group != null && group.startsWith(mounted.directory); group = group.getParent()) {
            long limit = limit(version, group);
            // Of equal limits the outer is reached first.
            if (limit > 0 && limit <= lowest) {
                lowest = limit;
                limited = group;
            }
            if (nearest == null && Files.exists(group.resolve(version.events))) {
                nearest = group;
            }
        }
        // Version 1 counts a kill only in the victim's own cgroup.
        Path counting = version == Version.TWO && limited != null ? limited : nearest;
        return new Location(version, limited, (counting == null ? own : counting).resolve(version.events));
    }

    private long limit(Version version, Path group) {
        long limit = ProcFiles.number(text(group.resolve(version.limit)), "");
        return limit < UNLIMITED ? limit : 0;
    }

    private String text(Path file) {
        String text = texts.get(file);
        if (text == null) {
            text = reader.read(file);
            texts.put(file, text);
        }
        return text;
    }

    /** Follows one rank's cgroup, which outlasts the rank. */
    final class Follower {
        private @Nullable Location location;
        private Cgroup figures = Cgroup.UNKNOWN;
        private long pause;
        private long nextRound;

        Cgroup get() {
            return figures;
        }

        /** Processes are moved and limits set when a job starts, and seldom later. */
        void follow(KnownProcess process, long round) {
            if (round >= nextRound) {
                location = locate(process).orElse(location);
                pause = Math.min(pause + 1, LONGEST_PAUSE_ROUNDS);
                nextRound = round + pause;
            }
        }

        /** The figures of a cgroup that has been removed stay as they were. */
        void read() {
            Location at = location;
            String events = at == null ? "" : text(at.events);
            if (at == null || events.isEmpty()) {
                return;
            }
            long kills = ProcFiles.number(events, "oom_kill ");
            Path group = at.limited;
            if (group == null) {
                figures = new Cgroup(0, 0, 0, kills);
                return;
            }
            String stat = text(group.resolve("memory.stat"));
            long cache = ProcFiles.number(stat, at.version.subtreePrefix + "active_file ")
                    + ProcFiles.number(stat, at.version.subtreePrefix + "inactive_file ");
            long used = ProcFiles.number(text(group.resolve(at.version.usage)), "") - cache;
            long id = Integer.toUnsignedLong(group.toString().hashCode());
            figures = new Cgroup(id, limit(at.version, group), Math.max(0, used), kills);
        }
    }
}
