package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;
import org.dssflux.transport.report.JobReport.MemoryPeak;

/** One job's running totals and, while it is kept in full, its ranks. */
final class JobTally {
    private static final Comparator<RankHistory> BY_NUMBER = Comparator.comparingInt(RankHistory::rank)
            .thenComparing(rank -> rank.host().name())
            .thenComparingInt(RankHistory::pid);

    private final String id;
    private final String user;
    private final Map<String, JobOnHost> hosts = new TreeMap<>();
    private final Map<JobStep, List<RankHistory>> steps = new LinkedHashMap<>();
    private boolean isInFull;

    private String command = "";
    private int commandRank = Integer.MAX_VALUE;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;
    private int ranks;
    private long samples;
    private long cpuMillis;
    private long peakBytes;

    JobTally(String id, String user, boolean isInFull) {
        this.id = id;
        this.user = user;
        this.isInFull = isInFull;
    }

    RankHistory enrol(HostPulse host, RankSample sample, long time, boolean isWhole) {
        JobOnHost place = hosts.computeIfAbsent(host.name(), name -> new JobOnHost(this, host, time));
        ranks++;
        if (!isInFull) {
            return new RankHistory(place, sample.step(), sample, time, isWhole, false);
        }
        List<RankHistory> peers = steps.computeIfAbsent(sample.step(), step -> new ArrayList<>());
        // Each report brings its own copy of the step.
        JobStep step = peers.isEmpty() ? sample.step() : peers.get(0).step();
        RankHistory rank = new RankHistory(place, step, sample, time, isWhole, true);
        peers.add(rank);
        return rank;
    }

    void count(RankHistory rank, RankSample sample, long moreCpuMillis, boolean isNew) {
        cpuMillis += moreCpuMillis;
        peakBytes = Math.max(peakBytes, rank.peak());
        samples += isNew ? 1 : 0;
        first = Math.min(first, rank.first());
        last = Math.max(last, rank.last());
        if (sample.rank() <= commandRank) {
            commandRank = sample.rank();
            command = sample.command();
        }
    }

    void shorten(int maxCells) {
        steps.values().forEach(step -> step.forEach(rank -> rank.track().reach(rank.last(), maxCells)));
    }

    void keepOnlyTotals() {
        steps.values().forEach(step -> step.forEach(RankHistory::dropTrack));
        steps.clear();
        isInFull = false;
    }

    boolean isInFull() {
        return isInFull;
    }

    String id() {
        return id;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    JobSummary summary() {
        double offered =
                hosts.values().stream().mapToDouble(JobOnHost::cpuMillisOffered).sum();
        long used = hosts.values().stream().mapToLong(JobOnHost::cpuMillisUsed).sum();
        return new JobSummary(
                id,
                user,
                command,
                Instant.ofEpochMilli(first),
                Instant.ofEpochMilli(last),
                hosts.values().stream().allMatch(JobOnHost::hasEnded),
                hosts.size(),
                ranks,
                samples,
                Duration.ofMillis(cpuMillis),
                hosts.values().stream().mapToInt(JobOnHost::mostCpus).sum(),
                offered > 0 ? OptionalDouble.of(used / offered) : OptionalDouble.empty(),
                peakBytes);
    }

    JobReport report() {
        List<List<RankHistory>> sorted = steps.values().stream()
                .flatMap(step -> Launches.of(step).stream())
                .map(step -> step.stream().sorted(BY_NUMBER).toList())
                .toList();
        List<RankHistory> all = sorted.stream().flatMap(List::stream).toList();
        Verdicts verdicts = new Verdicts(first, sorted.size() > 1);
        for (List<RankHistory> step : sorted) {
            RankComparison.judge(step, verdicts);
            MemoryTrends.judge(step, verdicts);
        }
        MemoryLimits.judge(hosts.values(), all, verdicts);
        return new JobReport(
                summary(),
                memory(),
                all.stream().map(RankHistory::usage).toList(),
                sorted.stream().mapToLong(JobTally::unseen).sum(),
                verdicts.findings(),
                hosts.values().stream()
                        .flatMap(host -> host.gaps().stream())
                        .sorted(Comparator.comparing(DataGap::from))
                        .toList(),
                new JobTimeline(all, first, last));
    }

    private static long unseen(List<RankHistory> step) {
        long seen = step.stream().mapToInt(RankHistory::rank).distinct().count();
        return Math.max(0, step.get(0).step().size() - seen);
    }

    private MemoryPeak memory() {
        List<MemoryPeak> peaks = new ArrayList<>();
        for (JobOnHost host : hosts.values()) {
            peaks.add(host.hostPeak());
            host.cgroups().stream()
                    .filter(CgroupUse::hasLimit)
                    .forEach(cgroup -> peaks.add(cgroup.peak(host.host().name())));
        }
        return peaks.stream()
                .max(Comparator.comparingDouble(MemoryPeak::share).thenComparingLong(MemoryPeak::usedBytes))
                .orElseThrow();
    }
}
