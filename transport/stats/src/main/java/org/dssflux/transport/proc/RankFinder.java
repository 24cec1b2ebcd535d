package org.dssflux.transport.proc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts a host's processes into ranks, by one walk down the process tree. */
final class RankFinder {
    private static final long WRAPPER_TICKS = 100;
    private static final Comparator<Task> OLDEST_FIRST =
            Comparator.comparingLong(Task::startTicks).thenComparingInt(Task::pid);

    /**
     * The key is the whole membership because a jobid is a 16-bit hash, which two mpiruns can share; their servers'
     * directories differ.
     */
    private final Map<Membership, Rank> ranks = new LinkedHashMap<>();

    private final Deque<Visit> pending = new ArrayDeque<>();
    private final Map<Integer, List<Task>> children;
    private final Sampler.Filter ignored;

    private RankFinder(List<Task> tasks, Sampler.Filter ignored) {
        this.children = tasks.stream().collect(Collectors.groupingBy(Task::parent));
        this.ignored = ignored;
    }

    static List<Rank> find(List<Task> tasks, String host, Sampler.Filter ignored) {
        RankFinder finder = new RankFinder(tasks, ignored);
        Set<Integer> pids = tasks.stream().map(Task::pid).collect(Collectors.toSet());
        tasks.stream()
                .filter(task -> !pids.contains(task.parent()))
                .forEach(root -> finder.pending.add(new Visit(root, null)));
        while (!finder.pending.isEmpty()) {
            finder.visit(finder.pending.remove());
        }
        return finder.ranks.values().stream()
                .filter(rank -> rank.membership.isOn(host) && !finder.onlyWrapsMonitor(rank))
                .toList();
    }

    private void visit(Visit visit) {
        Task task = visit.task();
        Membership own = task.membership();
        Rank rank = visit.parentsRank();
        if (own.isRank() && (rank == null || !own.isSameRank(rank.membership))) {
            rank = ranks.computeIfAbsent(own, Rank::new);
        }
        if (rank != null) {
            if (ignored.matches(task.pid(), task.arguments())) {
                rank.hasMonitor = true;
                return;
            }
            rank.members.add(task);
        }
        for (Task child : children.getOrDefault(task.pid(), List.of())) {
            pending.add(new Visit(child, rank));
        }
    }

    /**
     * Tells a script that waits for a monitor from a program that has started one: the script has no other child,
     * and has itself used next to no CPU time.
     */
    private boolean onlyWrapsMonitor(Rank rank) {
        return rank.hasMonitor
                && rank.members.stream()
                        .allMatch(task -> children.containsKey(task.pid()) && task.ownTicks() <= WRAPPER_TICKS);
    }

    private record Visit(Task task, @Nullable Rank parentsRank) {}

    /** The processes of one rank. */
    static final class Rank {
        final Membership membership;
        final List<Task> members = new ArrayList<>();

        private boolean hasMonitor;

        private Rank(Membership membership) {
            this.membership = membership;
        }

        /** A descendant that has lost its parent looks topmost too, but is younger. */
        Task top() {
            Set<Integer> pids = members.stream().map(Task::pid).collect(Collectors.toSet());
            return members.stream()
                    .filter(task -> !pids.contains(task.parent()))
                    .min(OLDEST_FIRST)
                    .orElseThrow();
        }
    }
}
