package org.dssflux.transport.proc;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/**
 * The host's processes, oldest first. A large host has thousands that never become ranks, so a process is looked at less
 * often the longer it has been known.
 */
final class ProcessTable {
    private static final long LONG_PAUSE_ROUNDS = 16;
    private static final int USUAL_ROUND_TICKS = 200;
    private static final int AGE_PER_PAUSE = 4;
    private static final Comparator<KnownProcess> OLDEST_FIRST = Comparator.<KnownProcess>comparingLong(
                    process -> process.task.startTicks())
            .thenComparingInt(process -> process.pid);

    private final ProcReader reader;
    private final Path root;
    private final Map<Integer, KnownProcess> byPid = new LinkedHashMap<>();

    ProcessTable(ProcReader reader, Path root) {
        this.reader = reader;
        this.root = root;
    }

    static Set<Integer> allPids(Path root) {
        String[] names = root.toFile().list();
        if (names == null) {
            throw new DssException("cannot list the processes in " + root);
        }
        Set<Integer> pids = new HashSet<>(2 * names.length);
        for (String name : names) {
            pids.add(LaunchVariables.number(name));
        }
        pids.remove(-1);
        return pids;
    }

    /** Makes this a table of these processes. */
    void refresh(Set<Integer> pids, long round) {
        for (KnownProcess process : byPid.values()) {
            if (!pids.contains(process.pid)) {
                process.isGone = true;
            } else if (process.nextRound <= round) {
                look(process, round);
            }
        }
        byPid.values().removeIf(process -> process.isGone);
        List<KnownProcess> found = new ArrayList<>();
        for (Integer pid : pids) {
            if (!byPid.containsKey(pid)) {
                KnownProcess.find(reader, root, pid).ifPresent(found::add);
            }
        }
        found.sort(OLDEST_FIRST);
        for (KnownProcess process : found) {
            // It may have become a launcher since the last look.
            KnownProcess parent = parentOf(process);
            if (parent != null) {
                look(parent, round);
            }
            // Most of what the first round finds has been running for long.
            long age = found.get(found.size() - 1).task.startTicks() - process.task.startTicks();
            process.firstRound = round - age / USUAL_ROUND_TICKS;
            schedule(process, round);
            byPid.put(process.pid, process);
        }
    }

    private void look(KnownProcess process, long round) {
        if (process.lastRound != round) {
            process.look();
            schedule(process, round);
        }
    }

    private static void schedule(KnownProcess process, long round) {
        // The pid spreads the looks over the rounds.
        long longest = LONG_PAUSE_ROUNDS + process.pid % LONG_PAUSE_ROUNDS;
        long pause =
                process.task.isKernels() ? longest : Math.min(longest, (round - process.firstRound) / AGE_PER_PAUSE);
        process.lastRound = round;
        // A launcher's child has its name until it starts the rank's program, which a prolog may delay for long.
        process.nextRound = round + 1 + (Launchers.isName(process.task.command()) ? 0 : pause);
    }

    Collection<KnownProcess> all() {
        return byPid.values();
    }

    @Nullable
    KnownProcess get(int pid) {
        return byPid.get(pid);
    }

    @Nullable
    KnownProcess parentOf(KnownProcess process) {
        return byPid.get(process.task.parent());
    }
}
