package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Each rank's CPU and memory in up to 512 periods of equal length; a job of many ranks has fewer. A rank is named by its
 * index in {@link JobReport#ranks}. What was not measured is NaN, never zero or a guess.
 */
public final class JobTimeline {
    static final int MAX_PERIODS = 512;

    private final List<RankHistory> ranks;
    private final long start;
    private final int shift;
    private final int periods;

    JobTimeline(List<RankHistory> ranks, long first, long last) {
        int bits = ranks.stream().mapToInt(rank -> rank.track().shift()).max().orElse(0);
        while ((last >> bits) - (first >> bits) >= MAX_PERIODS) {
            bits++;
        }
        this.ranks = ranks;
        this.shift = bits;
        this.start = (first >> bits) << bits;
        this.periods = (int) ((last >> bits) - (first >> bits) + 1);
    }

    /** Returns when the first period starts, which is up to a period before the first sample. */
    public Instant start() {
        return Instant.ofEpochMilli(start);
    }

    /** Returns the length of each period. */
    public Duration period() {
        return Duration.ofMillis(1L << shift);
    }

    /** Returns how many periods there are. */
    public int periods() {
        return periods;
    }

    /** Returns how many CPUs a rank kept busy in a period. */
    public double busyCpus(int rank, int period) {
        long from = startOf(period);
        return ranks.get(rank).track().busyCpus(from, from + (1L << shift));
    }

    /** Returns the most that a rank held in a period, also between samples if that was a new peak. */
    public double rssBytes(int rank, int period) {
        long from = startOf(period);
        return ranks.get(rank).track().mostBytes(from, from + (1L << shift));
    }

    /** Tells a period in which a rank ran unobserved, or may have, from one that is measured or outside its life. */
    public boolean isGap(int rank, int period) {
        long from = startOf(period);
        return Double.isNaN(rssBytes(rank, period)) && ranks.get(rank).mayHaveRun(from, from + (1L << shift));
    }

    private long startOf(int period) {
        return start + ((long) Objects.checkIndex(period, periods) << shift);
    }
}
