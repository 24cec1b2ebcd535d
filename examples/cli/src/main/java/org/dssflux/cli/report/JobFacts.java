package org.dssflux.cli.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.dssflux.transport.report.Wording.count;
import static org.dssflux.transport.report.Wording.percent;
import static org.dssflux.transport.report.Wording.size;
import static org.dssflux.transport.report.Wording.time;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.dssflux.transport.report.DataGap;
import org.dssflux.transport.report.JobReport;
import org.dssflux.transport.report.JobSummary;
import org.dssflux.transport.report.RankUsage;
import org.dssflux.transport.report.Wording;

/** The sentences that a job's text and its page share. They hold names as they came. */
final class JobFacts {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter ZONE = DateTimeFormatter.ofPattern("z", Locale.ENGLISH);
    private static final int MOST_GAPS = 5;

    /** A trend takes this many samples of a rank. */
    private static final int ENOUGH_SAMPLES = 5;

    private JobFacts() {}

    static String title(JobReport report) {
        JobSummary job = report.summary();
        String owner = job.user().isEmpty() ? "" : " of " + job.user();
        String where = " on " + count(job.hosts(), "host");
        long ranks = report.ranks().stream().filter(rank -> rank.rank() >= 0).count();
        long others = job.ranks() - ranks;
        String processes = others + (others == 1 ? " process" : " processes");
        String what = ranks == 0 ? processes : count(ranks, "rank") + (others == 0 ? "" : " and " + processes);
        return job.id().equals(JobSummary.NO_JOB)
                ? what + owner + where + ": " + job.command()
                : "Job " + job.id() + owner + ": " + job.command() + ", " + what + where;
    }

    /** Returns a sentence for each label. */
    static Map<String, String> figures(JobReport report) {
        JobSummary job = report.summary();
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put(
                "Time",
                time(job.duration()) + " from " + clock(job.first()) + " "
                        + ZONE.format(job.first().atZone(ZoneId.systemDefault()))
                        + (job.ended() ? "" : ", and still running when last seen"));
        figures.put("CPU", cpu(report));
        figures.put("Memory", memory(report));
        double read = report.ranks().stream().mapToDouble(RankUsage::readBytes).sum();
        double written =
                report.ranks().stream().mapToDouble(RankUsage::writtenBytes).sum();
        if (read + written > 0) {
            figures.put("I/O", size(read) + " read, " + size(written) + " written");
        }
        return figures;
    }

    private static String cpu(JobReport report) {
        JobSummary job = report.summary();
        String used = time(job.cpuTime()) + " of CPU time";
        if (job.cpuEfficiency().isEmpty()) {
            return used + "; its efficiency takes two samples";
        }
        boolean knowsCpus = report.ranks().stream().anyMatch(rank -> rank.cpus().count() > 0);
        return percent(job.cpuEfficiency().getAsDouble()) + " efficiency: " + used
                + (knowsCpus ? ", with " + count(job.cpus(), "CPU") + " to use" : ", taking one CPU for each");
    }

    private static String memory(JobReport report) {
        JobReport.MemoryPeak peak = report.memory();
        String used = size((double) peak.usedBytes());
        String limit = size((double) peak.limitBytes());
        String rank = (report.ranks().size() == 1 ? "" : "the largest rank held ")
                + size((double) report.summary().peakRssBytes()) + " at its peak";
        if (peak.ofCgroup()) {
            return rank + "; " + percent(peak.share()) + " of the limit of " + limit + " on " + peak.host();
        }
        return rank + "; the most sampled on one host was " + used + (peak.limitBytes() == 0 ? "" : " of " + limit);
    }

    /** Returns what to say in place of findings. */
    static String nothingFound(JobReport report) {
        boolean isBrief = report.ranks().stream().allMatch(rank -> rank.samples() < ENOUGH_SAMPLES);
        return "Nothing stands out" + (isBrief ? ", but there are too few samples to tell much." : ".");
    }

    /** Returns what the report cannot know. */
    static List<String> gaps(JobReport report) {
        List<String> lines = new ArrayList<>();
        if (report.unseenRanks() > 0) {
            lines.add(count(report.unseenRanks(), "more rank")
                    + " never appeared in a sample. A host may have had no agent," + " or a rank too short a life.");
        }
        // Hosts that fall silent together report a moment apart.
        Instant start = report.summary().first();
        Map<List<Long>, List<DataGap>> together = report.gaps().stream()
                .collect(groupingBy(
                        gap -> List.of(
                                Duration.between(start, gap.from()).toSeconds() / 10,
                                Duration.between(start, gap.to()).toSeconds() / 10),
                        LinkedHashMap::new,
                        toList()));
        together.values().stream().limit(MOST_GAPS).forEach(gaps -> {
            DataGap gap = gaps.get(0);
            lines.add("No reports from "
                    + Wording.list(gaps.stream().map(DataGap::host).distinct().toList()) + " for "
                    + time(gap.duration()) + ", from " + clock(gap.from()) + ".");
        });
        if (together.size() > MOST_GAPS) {
            lines.add("And at least " + count(together.size() - MOST_GAPS, "more gap") + ".");
        }
        return lines;
    }

    static String clock(Instant time) {
        return CLOCK.format(time.atZone(ZoneId.systemDefault()));
    }

    /** Tells whether a rank's number alone is ambiguous. */
    static boolean hasSeveralSteps(JobReport report) {
        return report.ranks().stream().map(RankUsage::step).distinct().limit(2).count() > 1;
    }

    static String name(RankUsage rank, boolean withStep) {
        return rank.name()
                + (withStep && rank.rank() >= 0 ? " of " + rank.step().name() : "");
    }
}
