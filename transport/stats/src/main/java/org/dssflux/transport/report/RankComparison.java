package org.dssflux.transport.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.dssflux.transport.report.RankHistory.IDLE_CPUS;
import static org.dssflux.transport.report.Verdicts.time;
import static org.dssflux.transport.report.Verdicts.were;
import static org.dssflux.transport.report.Wording.percent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.dssflux.transport.report.Finding.Kind;

/** Compares the ranks of one step in how long they lived and how much they worked. Each rank gets one explanation at most. */
final class RankComparison {
    private static final int LEAST_SAMPLES = 3;
    private static final long LEAST_SPAN = 1_000;
    private static final long MINUTE = 60_000;

    /** In fewer samples, a rank that often sleeps may be seen running each time. */
    private static final int SAMPLES_TO_BE_EAGER = 20;

    /** How many times more, or less, than the median rank stands out. */
    private static final double UNEVEN = 1.5;

    private static final double LEAST_CPU_DIFFERENCE = 0.15;

    private final Verdicts verdicts;

    /** The ranks that nothing has been found for. */
    private final List<RankHistory> rest;

    private RankComparison(List<RankHistory> step, Verdicts verdicts) {
        this.verdicts = verdicts;
        this.rest = new ArrayList<>(step);
    }

    static void judge(List<RankHistory> step, Verdicts verdicts) {
        RankComparison comparison = new RankComparison(step, verdicts);
        // Watched processes have nothing to do with each other.
        comparison.take(rank -> rank.rank() < 0 || rank.wasKilled());
        comparison.findEarlyEnds();
        // The typical rank may have had too few samples for what follows.
        List<RankHistory> peers = List.copyOf(comparison.rest);
        comparison.take(rank -> rank.samples() < LEAST_SAMPLES || rank.span() < LEAST_SPAN);
        comparison.findIdle();
        comparison.findCrowded();
        comparison.findStragglers(peers);
        comparison.findUneven();
        comparison.findDisplaced(step);
    }

    private void findEarlyEnds() {
        if (rest.isEmpty()) {
            return;
        }
        long end = (long) upperMedian(RankHistory::last);
        long life = (long) upperMedian(RankComparison::life);
        // Hosts' clocks may differ, so a rank must also have lived less long.
        List<RankHistory> early = take(rank -> {
            long lead = Math.min(end - rank.last(), life - life(rank));
            return wasSeenToEnd(rank) && HostPulse.isGap(lead, rank.interval()) && lead >= Math.min(life / 10, MINUTE);
        });
        if (!early.isEmpty()) {
            long first = early.stream().mapToLong(RankHistory::last).min().orElseThrow();
            verdicts.about(
                    Kind.ENDED_EARLY,
                    early,
                    "ended early" + (early.size() == 1 ? ", " : ", the first ") + verdicts.when(first)
                            + ". The others ran for another " + time(end - first) + ".");
        }
    }

    private static boolean wasSeenToEnd(RankHistory rank) {
        return rank.hasEnded() && !rank.place().hasGapAt(rank.last(), rank.last());
    }

    private static long life(RankHistory rank) {
        return rank.last() - rank.started();
    }

    private void findIdle() {
        Predicate<RankHistory> neverWorked =
                rank -> !rank.wasEager() && (rank.busyCpus() < IDLE_CPUS || rank.idleAtEnd() >= 0.75 * rank.span());
        Predicate<RankHistory> stopped = rank -> rank.idleAtEnd() >= Math.max(MINUTE, rank.span() / 4);
        List<RankHistory> idle = take(neverWorked.or(stopped));
        if (idle.isEmpty()) {
            return;
        }
        if (rest.isEmpty()) {
            long shortest = idle.stream()
                    .mapToLong(rank -> rank.busyCpus() < IDLE_CPUS ? rank.span() : rank.idleAtEnd())
                    .min()
                    .orElseThrow();
            if (shortest >= MINUTE) {
                verdicts.about(
                        Kind.IDLE,
                        idle,
                        were(idle) + " idle for the last " + time(shortest)
                                + ", and no other was at work. The job may hang, or wait for input, a disk or a GPU.");
            }
            return;
        }
        double usual = upperMedian(RankHistory::busyCpus);
        Predicate<RankHistory> throughout = neverWorked.and(stopped.negate().or(rank -> rank.busyCpus() < IDLE_CPUS));
        // Beside ranks that do little more, doing little is not being idle.
        List<RankHistory> always = idle.stream()
                .filter(throughout.and(rank -> rank.busyCpus() < usual / 3))
                .toList();
        if (!always.isEmpty()) {
            verdicts.about(
                    Kind.IDLE,
                    always,
                    were(always) + " idle: " + busy(always) + " of a CPU, while the others used " + percent(usual)
                            + ".");
        }
        List<RankHistory> later = idle.stream().filter(throughout.negate()).toList();
        if (!later.isEmpty()) {
            RankHistory first = Collections.max(later, Comparator.comparingLong(RankHistory::idleAtEnd));
            verdicts.about(
                    Kind.IDLE,
                    later,
                    "went idle" + (later.size() == 1 ? " " : ", the first ")
                            + verdicts.when(first.last() - first.idleAtEnd()) + ", and stayed so for "
                            + time(first.idleAtEnd()) + " while the others worked.");
        }
    }

    private void findCrowded() {
        List<List<RankHistory>> crowds =
                rest.stream()
                        .collect(groupingBy(RankComparison::binding, LinkedHashMap::new, toList()))
                        .values()
                        .stream()
                        .filter(RankComparison::isCrowd)
                        .toList();
        if (crowds.isEmpty()) {
            return;
        }
        Set<RankHistory> members = new HashSet<>();
        crowds.forEach(members::addAll);
        List<RankHistory> worst = Collections.max(
                crowds,
                Comparator.comparingDouble(
                        crowd -> (double) crowd.size() / crowd.get(0).cpus().count()));
        RankHistory one = worst.get(0);
        verdicts.about(
                Kind.CROWDED,
                take(members::contains),
                "were crowded: " + worst.size() + " ranks were bound to "
                        + (one.cpus().count() == 1 ? "CPU " : "CPUs ")
                        + one.cpus()
                        + (crowds.size() == 1 ? "" : " of " + one.host().name()) + ", and each got "
                        + busy(worst) + " of a CPU. Check the launcher's binding options.");
    }

    /** A host with more ranks than CPUs was filled on purpose. A crowd is confined to a part of it, and wants more. */
    private static boolean isCrowd(List<RankHistory> sharers) {
        RankHistory one = sharers.get(0);
        int cpus = one.cpus().count();
        double used = sharers.stream().mapToDouble(RankHistory::busyCpus).sum();
        long eager = sharers.stream().filter(RankHistory::wasEager).count();
        // More use than the CPUs can give means that threads run elsewhere, or that the ranks took turns.
        return cpus > 0
                && cpus < one.host().cpus()
                && sharers.size() >= UNEVEN * cpus
                && used <= 1.2 * cpus
                && (used >= 0.8 * cpus || eager > cpus);
    }

    /** Ranks that do not wait for each other all keep a CPU busy, and differ in how long. */
    private void findStragglers(List<RankHistory> peers) {
        if (peers.stream().filter(RankComparison::wasSeenToEnd).count() <= peers.size() / 2) {
            return;
        }
        long end = (long) upperMedian(peers, RankHistory::last);
        long life = (long) upperMedian(peers, RankComparison::life);
        long cpuMillis = (long) upperMedian(peers, RankHistory::cpuMillis);
        List<RankHistory> late = take(rank -> life(rank) >= UNEVEN * life
                && rank.cpuMillis() >= UNEVEN * cpuMillis
                && HostPulse.isGap(Math.min(rank.last() - end, life(rank) - life), rank.interval()));
        if (!late.isEmpty()) {
            RankHistory last = Collections.max(late, Comparator.comparingLong(RankHistory::last));
            verdicts.about(
                    Kind.IMBALANCE,
                    late,
                    "ran on after most had ended: " + Verdicts.example(late, last) + "for another "
                            + time(last.last() - end) + ", with " + time(last.cpuMillis()) + " of CPU time against "
                            + time(cpuMillis) + " for a typical rank.");
        }
    }

    private void findUneven() {
        if (rest.size() < 2) {
            return;
        }
        double usual = upperMedian(RankHistory::busyCpus);
        double usualWish = upperMedian(RankComparison::wish);
        List<RankHistory> heavy = take(rank -> exceeds(rank.busyCpus(), usual) && exceeds(wish(rank), usualWish));
        List<RankHistory> light = take(rank -> exceeds(usual, rank.busyCpus()) && exceeds(usualWish, wish(rank)));
        // Over a short time, the scheduler alone makes such differences.
        List<RankHistory> starved =
                take(rank -> exceeds(usual, rank.busyCpus()) && rank.wasEager() && rank.span() >= MINUTE);
        String against = " of a CPU, against " + percent(usual) + " for a typical rank.";
        if (!heavy.isEmpty()) {
            verdicts.about(Kind.IMBALANCE, heavy, "did more than an even share of the work: " + busy(heavy) + against);
        }
        if (!light.isEmpty()) {
            verdicts.about(Kind.IMBALANCE, light, "did less than an even share of the work: " + busy(light) + against);
        }
        if (!starved.isEmpty()) {
            verdicts.about(
                    Kind.CROWDED,
                    starved,
                    were(starved) + " ready to run, but got " + busy(starved) + against
                            + " Something else may be using those CPUs.");
        }
    }

    /** Two launchers on one host bind to the same CPUs, and then all ranks are short of them alike. */
    private void findDisplaced(List<RankHistory> step) {
        Map<List<Object>, Long> sharers = step.stream().collect(groupingBy(RankComparison::binding, counting()));
        List<RankHistory> displaced = take(rank -> rank.wasEager()
                && rank.span() >= MINUTE
                && rank.samples() >= SAMPLES_TO_BE_EAGER
                && exceeds(1, rank.busyCpus())
                && sharers.getOrDefault(binding(rank), 0L) <= rank.cpus().count());
        if (!displaced.isEmpty()) {
            verdicts.about(
                    Kind.CROWDED,
                    displaced,
                    were(displaced) + " ready to run, but got " + busy(displaced)
                            + " of a CPU. Another job may be bound to the same CPUs, or a quota may limit them.");
        }
    }

    private static List<Object> binding(RankHistory rank) {
        return List.of(rank.host(), rank.cpus());
    }

    /** Returns the CPUs that a rank would have used, had it never waited for one. */
    private static double wish(RankHistory rank) {
        return rank.wasEager() ? Math.max(rank.busyCpus(), 1) : rank.busyCpus();
    }

    private static boolean exceeds(double more, double less) {
        return more >= UNEVEN * less && more - less >= LEAST_CPU_DIFFERENCE;
    }

    private static String busy(List<RankHistory> ranks) {
        var figures = ranks.stream().mapToDouble(RankHistory::busyCpus).summaryStatistics();
        String least = percent(figures.getMin());
        String most = percent(figures.getMax());
        return least.equals(most) ? least : least + " to " + most;
    }

    private double upperMedian(ToDoubleFunction<RankHistory> figure) {
        return upperMedian(rest, figure);
    }

    private static double upperMedian(List<RankHistory> ranks, ToDoubleFunction<RankHistory> figure) {
        return ranks.stream().mapToDouble(figure).sorted().toArray()[ranks.size() / 2];
    }

    private List<RankHistory> take(Predicate<RankHistory> test) {
        List<RankHistory> taken = rest.stream().filter(test).toList();
        rest.removeIf(test);
        return taken;
    }
}
