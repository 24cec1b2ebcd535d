package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.OptionalDouble;
import org.dssflux.transport.proc.CpuSet;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;
import org.jspecify.annotations.Nullable;

/** One rank's samples, folded into a fixed size. Times are milliseconds by its host's clock. */
final class RankHistory {
    /** A rank that keeps fewer CPUs busy is idle. */
    static final double IDLE_CPUS = 0.05;

    /** The kernel counts CPU time in ticks of 10 ms, so a shorter stretch cannot tell work from none. */
    private static final long LEAST_STRETCH = 1_000;

    /** Having been ready to run in this share of its samples, a rank wanted a whole CPU. */
    private static final double EAGER = 0.9;

    private final JobOnHost place;
    private final JobStep step;
    private final int rank;
    private final int pid;
    private final long started;
    private final long first;
    private final long firstCpu;
    private final long cpuBefore;
    private final long readBefore;
    private final long writtenBefore;
    private @Nullable Track track;

    private String command;
    private CpuSet cpus;
    private long cgroup;
    private long last;
    private long interval;
    private long samples;
    private long samplesReady;
    private boolean killed;
    private long cpu;
    private long read;
    private long written;

    private long stretchStart;
    private long stretchCpu;
    private boolean readyAllStretch = true;
    private long lastWork;

    private long rss;
    private long mostSampled;
    private long kernelPeak;
    private long peak;
    private long peakTime;

    /** Starts before the first {@link #add}. Unless it {@code isWhole}, what the rank has used so far is left out. */
    RankHistory(JobOnHost place, JobStep step, RankSample sample, long time, boolean isWhole, boolean isTracked) {
        this.place = place;
        this.step = step;
        rank = sample.rank();
        pid = sample.pid();
        command = sample.command();
        cpus = sample.cpus();
        started = sample.started().equals(Instant.EPOCH)
                ? time
                : Math.min(time, sample.started().toEpochMilli());
        first = time;
        last = time;
        stretchStart = time;
        lastWork = time;
        peakTime = time;
        firstCpu = sample.cpuTime().toMillis();
        stretchCpu = firstCpu;
        cpuBefore = isWhole ? 0 : firstCpu;
        cpu = cpuBefore;
        readBefore = isWhole ? 0 : sample.readBytes();
        writtenBefore = isWhole ? 0 : sample.writtenBytes();
        kernelPeak = isWhole ? 0 : sample.memory().peakRssBytes();
        track = isTracked ? new Track(time, host().interval()) : null;
    }

    /** Returns whether this was a new sample. Totals take a repeat too, in case it is a clock that was set back. */
    boolean add(RankSample sample, long time, int maxCells) {
        long cpuUntilNow = cpu;
        long held = Math.max(
                sample.memory().rssBytes(),
                sample.memory().peakRssBytes() > kernelPeak ? sample.memory().peakRssBytes() : 0);
        cpu = Math.max(cpu, sample.cpuTime().toMillis());
        read = Math.max(read, sample.readBytes());
        written = Math.max(written, sample.writtenBytes());
        kernelPeak = Math.max(kernelPeak, sample.memory().peakRssBytes());
        if (held > peak) {
            peak = held;
            peakTime = time;
        }
        killed |= sample.state() == RankSample.ENDED;
        if (samples > 0 && (killed || time <= last)) {
            return false;
        }
        if (track != null) {
            track.reach(time, maxCells);
            track.addMemory(
                    time,
                    samples > 0 || wasSeenFromStart() ? held : sample.memory().rssBytes());
            if (samples > 0 && !host().isGap(time - last)) {
                track.addCpu(last, time, cpu - cpuUntilNow);
            }
        }
        noteWork(time, sample.state() == 'R');
        last = time;
        interval = host().interval();
        samples++;
        rss = sample.memory().rssBytes();
        mostSampled = Math.max(mostSampled, rss);
        command = sample.command();
        cpus = sample.cpus();
        cgroup = sample.cgroup().id();
        return true;
    }

    private void noteWork(long time, boolean isReady) {
        samplesReady += isReady ? 1 : 0;
        readyAllStretch &= isReady;
        if (time - stretchStart >= LEAST_STRETCH) {
            if (readyAllStretch || cpu - stretchCpu >= IDLE_CPUS * (time - stretchStart)) {
                lastWork = time;
            }
            stretchStart = time;
            stretchCpu = cpu;
            readyAllStretch = isReady;
        }
    }

    RankUsage usage() {
        return new RankUsage(
                step,
                rank,
                host().name(),
                pid,
                command,
                Instant.ofEpochMilli(first),
                Instant.ofEpochMilli(last),
                hasEnded(),
                samples,
                Duration.ofMillis(cpuMillis()),
                span() > 0 ? OptionalDouble.of(busyCpus()) : OptionalDouble.empty(),
                cpus,
                peak,
                rss,
                read - readBefore,
                written - writtenBefore);
    }

    Track track() {
        return Objects.requireNonNull(track, "track");
    }

    void dropTrack() {
        track = null;
    }

    JobOnHost place() {
        return place;
    }

    HostPulse host() {
        return place.host();
    }

    JobStep step() {
        return step;
    }

    int rank() {
        return rank;
    }

    int pid() {
        return pid;
    }

    CpuSet cpus() {
        return cpus;
    }

    long cgroup() {
        return cgroup;
    }

    long samples() {
        return samples;
    }

    long started() {
        return started;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    /** Returns its host's interval at its last sample, which is how well its end is known. */
    long interval() {
        return interval;
    }

    long span() {
        return last - first;
    }

    boolean wasSeenFromStart() {
        return !host().isGap(first - started);
    }

    boolean hasEnded() {
        return killed || last < host().last();
    }

    boolean wasKilled() {
        return killed;
    }

    boolean mayHaveRun(long from, long to) {
        return to > (wasSeenFromStart() ? first : started) && (from < last || place.hasGapAt(last, from));
    }

    long cpuMillis() {
        return cpu - cpuBefore;
    }

    /** Needs two samples. */
    double busyCpus() {
        return (double) (cpu - firstCpu) / span();
    }

    /** Tells whether it was nearly always running, or waiting for a CPU. */
    boolean wasEager() {
        return samplesReady >= EAGER * samples;
    }

    /** Returns how long it had done no work when it was last sampled. */
    long idleAtEnd() {
        return stretchStart == lastWork ? 0 : last - lastWork;
    }

    long rss() {
        return rss;
    }

    long mostSampled() {
        return mostSampled;
    }

    long peak() {
        return peak;
    }

    /** Returns the time of the sample that first showed the peak. */
    long peakTime() {
        return peakTime;
    }
}
