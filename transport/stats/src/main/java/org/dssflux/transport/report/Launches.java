package org.dssflux.transport.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells apart the launches of one name. Each run of torchrun may have the same, and Open MPI's recur by chance. */
final class Launches {
    private Launches() {}

    /** A launch begins with ranks that came after all others had gone, and that repeat one of their numbers. */
    static List<List<RankHistory>> of(List<RankHistory> step) {
        List<List<RankHistory>> launches = new ArrayList<>();
        Set<Integer> numbers = new HashSet<>();
        for (List<RankHistory> together : overlapping(step)) {
            if (launches.isEmpty()
                    || together.stream().anyMatch(rank -> rank.rank() >= 0 && numbers.contains(rank.rank()))) {
                launches.add(new ArrayList<>());
                numbers.clear();
            }
            launches.get(launches.size() - 1).addAll(together);
            together.forEach(rank -> numbers.add(rank.rank()));
        }
        return launches;
    }

    private static List<List<RankHistory>> overlapping(List<RankHistory> ranks) {
        List<List<RankHistory>> groups = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (RankHistory rank : ranks.stream()
                .sorted(Comparator.comparingLong(RankHistory::first))
                .toList()) {
            if (groups.isEmpty() || rank.first() > end) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(rank);
            end = Math.max(end, rank.last());
        }
        return groups;
    }
}
