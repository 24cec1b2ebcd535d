package org.dssflux.transport.report;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;

/** Follows each rank from one report of its host to the next, and books its samples to its job. */
final class JobLedger {
    /** The cells that all tracks share, at 12 bytes each. */
    private static final int CELLS = 3_000_000;

    private static final int LEAST_CELLS = 16;

    /** A rank that has been missing from this many reports will not come back. */
    private static final int FORGET_AFTER = 64;

    private final Predicate<JobStep> picks;
    private final Instant since;
    private final int mostInFull;
    private final Map<String, Source> sources = new HashMap<>();
    private final Map<JobKey, JobTally> jobs = new HashMap<>();
    private long tracks;
    private int maxCells = JobTimeline.MAX_PERIODS;

    /** Once there are more jobs than {@code mostInFull}, it keeps only their totals. */
    JobLedger(Predicate<JobStep> picks, Instant since, int mostInFull) {
        this.picks = picks;
        this.since = since;
        this.mostInFull = mostInFull;
    }

    void add(HostReport report) {
        Source source = sources.computeIfAbsent(report.host(), name -> new Source(report));
        long time = report.time().toEpochMilli();
        long before = source.pulse.last();
        source.pulse.add(report);
        if (time > before) {
            if (source.pulse.isGap(time - before)) {
                source.present.forEach(place -> place.addGap(before, time));
            }
            source.present.clear();
        }
        for (RankSample sample : report.ranks()) {
            if (picks.test(sample.step())) {
                RankHistory rank = follow(source, sample, time);
                rank.place().add(rank, sample, time, maxCells);
                source.present.add(rank.place());
            }
        }
        source.present.forEach(place -> place.close(report.node(), time));
        if (++source.reports % FORGET_AFTER == 0 && !isInFull()) {
            long cutoff = source.lastSweep;
            source.ranks.values().removeIf(rank -> rank.last() < cutoff);
            source.lastSweep = time;
        }
    }

    private RankHistory follow(Source source, RankSample sample, long time) {
        RankHistory known = source.ranks.get(new RankKey(sample.step(), sample.rank(), sample.pid()));
        // One that started after the last sample has been given a pid that was free again.
        if (known != null && (time <= known.last() || sample.started().toEpochMilli() <= known.last())) {
            return known;
        }
        JobTally job = jobOf(sample.step());
        boolean isWhole = sample.started().equals(Instant.EPOCH)
                ? since.equals(Instant.MIN) || time > source.pulse.first()
                : !sample.started().isBefore(since);
        RankHistory rank = job.enrol(source.pulse, sample, time, isWhole);
        source.ranks.put(new RankKey(rank.step(), sample.rank(), sample.pid()), rank);
        if (isInFull() && ++tracks * maxCells > CELLS && maxCells > LEAST_CELLS) {
            maxCells /= 2;
            jobs.values().forEach(each -> each.shorten(maxCells));
        }
        return rank;
    }

    private JobTally jobOf(JobStep step) {
        boolean wasInFull = isInFull();
        JobTally job = jobs.computeIfAbsent(
                new JobKey(JobSummary.idOf(step), step.user()), key -> new JobTally(key.id(), key.user(), wasInFull));
        if (wasInFull && !isInFull()) {
            jobs.values().forEach(JobTally::keepOnlyTotals);
        }
        return job;
    }

    private boolean isInFull() {
        return jobs.size() <= mostInFull;
    }

    List<JobTally> jobs() {
        return jobs.values().stream()
                .sorted(Comparator.comparingLong(JobTally::first).thenComparing(JobTally::id))
                .toList();
    }

    JobOverview overview() {
        List<JobTally> all = jobs();
        return new JobOverview(
                all.stream().map(JobTally::summary).toList(),
                all.size() == 1 ? Optional.of(all.get(0).report()) : Optional.empty());
    }

    private record JobKey(String id, String user) {}

    private record RankKey(JobStep step, int rank, int pid) {}

    private static final class Source {
        final HostPulse pulse;
        final Map<RankKey, RankHistory> ranks = new HashMap<>();

        /** The jobs in its latest report. */
        final Set<JobOnHost> present = new HashSet<>();

        long reports;
        long lastSweep = Long.MIN_VALUE;

        Source(HostReport first) {
            pulse = new HostPulse(first);
        }
    }
}
