package org.dssflux.cli.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.dssflux.cli.ranks.Monitors;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.RankWatch;

/**
 * Samples a job on this host: its ranks or, if it starts none, the command itself. Which of the two it is shows only after a
 * while, so the command's first samples are held back.
 */
final class LocalWatch {
    private static final Duration TIME_TO_LAUNCH = Duration.ofMinutes(1);
    private static final int MOST_HELD = 10_000;

    private final RunSamples samples;
    private final boolean takesRanks;
    private final List<HostReport> held = new ArrayList<>();

    /** It leaves the ranks to agents unless it {@code takesRanks}. */
    LocalWatch(RunSamples samples, boolean takesRanks) {
        this.samples = samples;
        this.takesRanks = takesRanks;
    }

    /** A JVM's first sample may take seconds, which the job's first must not. */
    void warmUp(Duration interval) {
        try (RankWatch watch =
                RankWatch.ofDescendants((int) ProcessHandle.current().pid(), Monitors::isMonitor)) {
            HostReport report = watch.report(interval);
            if (takesRanks) {
                samples.add(RunSamples.only(report, rank -> false));
            }
        }
    }

    /** Returns when the job has ended, or there is nothing more to sample. */
    void follow(Process job, Duration interval) throws InterruptedException {
        long start = System.nanoTime();
        long step = interval.toNanos();
        try (RankWatch watch = RankWatch.ofDescendants((int) job.pid(), Monitors::isMonitor)) {
            do {
                take(watch.report(interval), System.nanoTime() - start < TIME_TO_LAUNCH.toNanos());
                if (!takesRanks && samples.hasRanks()) {
                    return;
                }
            } while (!job.waitFor(step - (System.nanoTime() - start) % step, TimeUnit.NANOSECONDS));
            // This one tells that the job has ended.
            take(watch.report(interval), false);
        }
    }

    private void take(HostReport report, boolean mayYetLaunch) {
        if (samples.hasRanks() || report.ranks().stream().anyMatch(RunSamples::isRank)) {
            held.clear();
            if (takesRanks) {
                samples.add(RunSamples.only(report, RunSamples::isRank));
            }
            return;
        }
        held.add(report);
        if (!mayYetLaunch || held.size() == MOST_HELD) {
            held.forEach(samples::add);
            held.clear();
        }
    }
}
