package org.dssflux.transport.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/** Gathers a job's findings, and words what they have in common. */
final class Verdicts {
    private static final int MOST_RANGES = 8;

    private final long jobStart;
    private final boolean namesSteps;
    private final List<Finding> findings = new ArrayList<>();

    Verdicts(long jobStart, boolean namesSteps) {
        this.jobStart = jobStart;
        this.namesSteps = namesSteps;
    }

    /** Adds a sentence that starts with these ranks, which are of one step and in order. */
    void about(Finding.Kind kind, List<RankHistory> ranks, String predicate) {
        add(kind, ranks, subject(ranks) + " " + predicate);
    }

    void add(Finding.Kind kind, List<RankHistory> ranks, String text) {
        findings.add(new Finding(kind, ranks.stream().map(RankHistory::usage).toList(), text));
    }

    List<Finding> findings() {
        return findings.stream().sorted(Comparator.comparing(Finding::kind)).toList();
    }

    /** Returns a moment as in "12 min into the job". */
    String when(long time) {
        return time(Math.max(0, time - jobStart)) + " into the job";
    }

    static String time(long millis) {
        return Wording.time(Duration.ofMillis(millis));
    }

    static String were(List<RankHistory> ranks) {
        return ranks.size() == 1 ? "was" : "were";
    }

    /** Returns what brings in the figures of the one rank that stands for several. */
    static String example(List<RankHistory> ranks, RankHistory one) {
        return ranks.size() == 1 ? "" : one.usage().name() + " ";
    }

    private String subject(List<RankHistory> ranks) {
        RankHistory first = ranks.get(0);
        boolean one = ranks.size() == 1;
        String who = first.rank() < 0
                ? (one ? "Process " : "Processes ") + numbers(ranks, RankHistory::pid)
                : (one ? "Rank " : "Ranks ") + numbers(ranks, RankHistory::rank);
        List<String> hosts =
                ranks.stream().map(rank -> rank.host().name()).distinct().toList();
        return who
                + (namesSteps && !first.step().name().isEmpty()
                        ? " of step " + first.step().name()
                        : "")
                + " on "
                + (hosts.size() <= 2 ? Wording.list(hosts) : Wording.count(hosts.size(), "host"));
    }

    /** Returns, say, "0-63, 70 and 71". */
    private static String numbers(List<RankHistory> ranks, ToIntFunction<RankHistory> number) {
        int[] all = ranks.stream().mapToInt(number).sorted().distinct().toArray();
        List<String> ranges = new ArrayList<>();
        int next = 0;
        while (next < all.length && ranges.size() < MOST_RANGES) {
            int end = next;
            while (end + 1 < all.length && all[end + 1] == all[end] + 1) {
                end++;
            }
            boolean isRange = end - next >= 2;
            ranges.add(isRange ? all[next] + "-" + all[end] : Integer.toString(all[next]));
            next = isRange ? end + 1 : next + 1;
        }
        return Wording.list(ranges, all.length - next);
    }
}
