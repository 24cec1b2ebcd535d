package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.dssflux.transport.proc.CpuSet;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.HostSample;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.Launcher;
import org.dssflux.transport.proc.RankSample;
import reactor.core.publisher.Flux;

/** The reports of a job whose ranks each keep their own CPU busy and hold 200 MiB, unless a script says otherwise. */
final class ScriptedJob {
    static final Instant START = Instant.parse("2026-03-01T10:00:00Z");
    static final long MIB = 1 << 20;

    JobStep step = new JobStep(Launcher.SLURM, "4711", "0", "4711", "ann", 0);
    int hosts = 2;
    int ranksPerHost = 2;
    int seconds = 600;
    int interval = 2;
    int offset;
    int skew;
    boolean tellsInterval = true;
    BiPredicate<Integer, Integer> isSilent = (host, second) -> false;
    private final Consumer<Moment> script;

    ScriptedJob(Consumer<Moment> script) {
        this.script = script;
    }

    JobReport report() {
        return JobQuery.all().reports(reports()).single().block();
    }

    /** One report after the job's end has no ranks. */
    Flux<HostReport> reports() {
        double[] cpu = new double[hosts * ranksPerHost];
        long[] peak = new long[cpu.length];
        List<HostReport> reports = new ArrayList<>();
        for (int second = 0; second <= seconds + interval; second += interval) {
            for (int host = 0; host < hosts; host++) {
                List<RankSample> ranks = new ArrayList<>();
                for (int rank = host * ranksPerHost; rank < (host + 1) * ranksPerHost && second <= seconds; rank++) {
                    Moment now = new Moment(rank, second, Integer.toString(rank % ranksPerHost));
                    script.accept(now);
                    cpu[rank] += second == 0 ? 0 : now.busy * interval;
                    peak[rank] = Math.max(peak[rank], (long) (Math.max(now.mib, now.unseenMib) * MIB));
                    if (now.state != 0) {
                        ranks.add(sample(now, cpu[rank], peak[rank]));
                    }
                }
                if (!isSilent.test(host, second)) {
                    reports.add(report(host, second, ranks));
                }
            }
        }
        return Flux.fromIterable(reports);
    }

    private HostReport report(int host, int second, List<RankSample> ranks) {
        long total = 65_536 * MIB;
        long held = ranks.stream().mapToLong(rank -> rank.memory().rssBytes()).sum();
        HostSample.Memory memory = new HostSample.Memory(total, total - held, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        return new HostReport(
                "cn" + host,
                clock(host, second),
                Duration.ofSeconds(tellsInterval ? interval : 0),
                new HostSample(64, 0, 0, 0, memory, List.of(), List.of()),
                ranks);
    }

    /** The first host's clock is behind by the skew. */
    private Instant clock(int host, int second) {
        return START.plusSeconds(offset + second - (host == 0 ? skew : 0));
    }

    private RankSample sample(Moment now, double cpuSeconds, long peak) {
        return new RankSample(
                step,
                now.rank,
                1000 + offset + now.rank,
                clock(now.rank / ranksPerHost, 0),
                "solver",
                now.state == '?' ? (now.busy >= 0.9 ? 'R' : 'S') : now.state,
                1,
                20,
                Duration.ofMillis(Math.round(cpuSeconds * 1000)),
                new CpuSet(now.cpus),
                0,
                new RankSample.Memory((long) (now.mib * MIB), peak, 0, 0, 0),
                now.second * MIB,
                0,
                now.cgroup);
    }

    /** One rank in the interval up to a second. */
    static final class Moment {
        final int rank;
        final int second;
        double busy = 1;
        double mib = 200;
        double unseenMib;
        char state = '?';
        String cpus;
        RankSample.Cgroup cgroup = RankSample.Cgroup.UNKNOWN;

        Moment(int rank, int second, String cpus) {
            this.rank = rank;
            this.second = second;
            this.cpus = cpus;
        }

        void goneIf(boolean isGone) {
            state = isGone ? 0 : state;
        }
    }
}
