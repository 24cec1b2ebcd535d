package org.dssflux.transport.report;

import static org.dssflux.transport.report.Wording.size;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.dssflux.transport.report.Finding.Kind;

/** Finds ranks whose memory keeps growing, or jumps and comes back. */
final class MemoryTrends {
    private static final long MIB = 1024 * 1024;
    private static final int PARTS = 4;
    private static final long LEAST_GROWTH = 16 * MIB;
    private static final double LEAST_GROWTH_SHARE = 0.1;
    private static final long LEAST_SPIKE = 100 * MIB;
    private static final double SPIKE_RATIO = 1.5;

    /** In a life this short, even a brief spike may take a quarter of the samples. */
    private static final int FEW_SAMPLES = 20;

    private MemoryTrends() {}

    static void judge(List<RankHistory> step, Verdicts verdicts) {
        List<RankHistory> growing =
                step.stream().filter(rank -> growth(rank) > 0).toList();
        if (!growing.isEmpty()) {
            RankHistory worst = Collections.max(growing, Comparator.comparingDouble(MemoryTrends::growth));
            verdicts.about(Kind.MEMORY_GROWTH, growing, describeGrowth(growing, worst));
        }
        List<RankHistory> spiking = step.stream().filter(MemoryTrends::spiked).toList();
        if (!spiking.isEmpty()) {
            RankHistory worst = Collections.max(spiking, Comparator.comparingLong(RankHistory::peak));
            verdicts.about(Kind.MEMORY_SPIKE, spiking, describeSpike(spiking, worst, verdicts));
        }
    }

    /** Leaves out the first fifth, when a rank sets up, and a last sample that caught it freeing all. */
    private static double[] settled(RankHistory rank) {
        double[] levels = rank.track().memoryLevels();
        int end = levels.length;
        boolean tearsDown = end >= 2 && rank.hasEnded() && levels[end - 1] < levels[end - 2];
        return Arrays.copyOfRange(levels, Math.min(end, Math.max(1, end / 5)), tearsDown ? end - 1 : end);
    }

    /** Returns how much a rank's memory rose, if each quarter of its life added to it, or else zero. */
    private static double growth(RankHistory rank) {
        double[] levels = settled(rank);
        if (levels.length < PARTS) {
            return 0;
        }
        double[] parts = new double[PARTS];
        Arrays.setAll(
                parts,
                part -> quantile(
                        Arrays.copyOfRange(levels, part * levels.length / PARTS, (part + 1) * levels.length / PARTS),
                        0.5));
        double rise = parts[PARTS - 1] - parts[0];
        for (int part = 1; part < PARTS; part++) {
            if (parts[part] - parts[part - 1] < rise / 10) {
                return 0;
            }
        }
        return rise >= Math.max(LEAST_GROWTH, LEAST_GROWTH_SHARE * parts[0]) ? rise : 0;
    }

    private static String describeGrowth(List<RankHistory> growing, RankHistory worst) {
        double[] levels = settled(worst);
        return "kept growing in memory: " + Verdicts.example(growing, worst) + "from " + size(levels[0]) + " to "
                + size(levels[levels.length - 1]) + ", with no sign of levelling off. That may be a leak.";
    }

    private static boolean spiked(RankHistory rank) {
        double usual = usual(rank);
        return rank.samples() > 1
                && rank.peak() >= SPIKE_RATIO * usual
                && rank.peak() - usual >= LEAST_SPIKE
                && (growth(rank) == 0 || rank.peak() >= SPIKE_RATIO * rank.mostSampled());
    }

    /** Returns what a rank stayed under for most of its life, or ended with if that is more. */
    private static double usual(RankHistory rank) {
        double[] levels = rank.track().memoryLevels();
        double level = levels.length == 0 ? 0 : quantile(levels, levels.length < FEW_SAMPLES ? 0.5 : 0.75);
        return Math.max(Math.min(level, (double) rank.mostSampled()), (double) rank.rss());
    }

    private static String describeSpike(List<RankHistory> spiking, RankHistory worst, Verdicts verdicts) {
        String when = worst.peakTime() == worst.first()
                ? "before its first sample"
                : (worst.peak() >= SPIKE_RATIO * worst.mostSampled() ? "between two samples, " : "briefly, ")
                        + verdicts.when(worst.peakTime());
        return "had a spike in memory: " + Verdicts.example(spiking, worst) + (spiking.size() == 1 ? "it " : "")
                + "held " + size((double) worst.peak()) + " " + when + ", against " + size(usual(worst))
                + " otherwise. A memory limit must allow for that.";
    }

    private static double quantile(double[] values, double share) {
        return Arrays.stream(values).sorted().toArray()[(int) (share * (values.length - 1))];
    }
}
