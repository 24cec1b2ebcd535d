package org.dssflux.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.dssflux.benchmarks.Contender.Running;
import org.dssflux.benchmarks.Contender.Score;

/** Contenders that take turns at the same work. The first is ours. */
record Match(List<String> workloads, String unit, int warmUps, int rounds, List<Contender> contenders) {

    /** Adds our own player on the jar of an earlier build, if the run names one. */
    Match withBaseline() {
        return withBaseline(contenders.get(0));
    }

    /** The same with another player, where ours needs what that build lacks. */
    Match withBaseline(Contender player) {
        String jar = System.getProperty("baseline", "");
        List<Contender> all = new ArrayList<>(contenders);
        if (!jar.isEmpty()) {
            all.add(player.onJar("baseline", jar));
        }
        return new Match(workloads, unit, warmUps, rounds, all);
    }

    /** Returns a row for each workload and rival: the median of all rounds' ratios, over fresh processes for each fork. */
    List<Comparison> play(int forks) throws IOException {
        Map<String, List<double[]>> figures = new LinkedHashMap<>();
        for (int fork = 0; fork < forks; fork++) {
            List<Running> players = new ArrayList<>();
            try {
                for (Contender contender : contenders) {
                    players.add(contender.start());
                }
                for (int round = -warmUps; round < rounds; round++) {
                    for (String workload : workloads) {
                        double[] result = playRound(players, workload, round);
                        if (round >= 0) {
                            figures.computeIfAbsent(workload, key -> new ArrayList<>())
                                    .add(result);
                        }
                    }
                }
            } finally {
                players.forEach(Running::close);
            }
        }
        List<Comparison> rows = new ArrayList<>();
        figures.forEach((workload, results) -> IntStream.range(1, contenders.size())
                .forEach(rival -> rows.add(new Comparison(
                        workload,
                        contenders.get(rival).name(),
                        median(results, result -> speedRatio(result[0], result[rival])),
                        median(results, result -> result[0]),
                        median(results, result -> result[rival]),
                        unit))));
        return rows;
    }

    private double speedRatio(double ours, double theirs) {
        return unit.endsWith("/s") ? ours / theirs : theirs / ours;
    }

    private double[] playRound(List<Running> players, String workload, int round) throws IOException {
        double[] figures = new double[players.size()];
        Set<Long> checksums = new HashSet<>();
        for (int turn = 0; turn < figures.length; turn++) {
            int player = Math.floorMod(turn + round, figures.length);
            Score score = players.get(player).play(workload);
            figures[player] = score.figure();
            checksums.add(score.checksum());
        }
        if (checksums.size() > 1) {
            throw new IllegalStateException("the contenders' results for " + workload + " differ: " + checksums);
        }
        return figures;
    }

    private static double median(List<double[]> results, ToDoubleFunction<double[]> figure) {
        double[] sorted = results.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
