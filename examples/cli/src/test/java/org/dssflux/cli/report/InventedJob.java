package org.dssflux.cli.report;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogOptions;
import org.dssflux.transport.proc.CpuSet;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.HostSample;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.Launcher;
import org.dssflux.transport.proc.RankSample;
import reactor.core.publisher.Flux;

/**
 * A job for a recording, sampled every 2 seconds. Of n ranks, n/4 is idle, n/2 leaks, and 3n/4 holds 400 MiB more between two
 * samples. The last host is silent for the seventh tenth of the time.
 */
record InventedJob(String id, String user, String command, int hosts, int ranksPerHost, int rounds) {
    static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

    private static final long MIB = 1 << 20;
    private static final HostSample NODE = new HostSample(
            128,
            1,
            1,
            1,
            new HostSample.Memory(256L << 30, 200L << 30, 0, 0, 0, 0, 0, 0, 0, 0, 0),
            List.of(),
            List.of());

    static InventedJob ofFourRanks(String id, String user, String command) {
        return new InventedJob(id, user, command, 2, 2, 101);
    }

    Path appendTo(Path file) {
        try (Log log = Log.openFile(file, LogOptions.defaults())) {
            Flux.range(0, rounds + 1)
                    .concatMap(round -> Flux.range(0, hosts)
                            .filter(host -> host < hosts - 1 || round * 10 / rounds != 6)
                            .map(host -> report(host, round)))
                    .buffer(128)
                    .flatMap(reports -> log.append(HostReport.TOPIC, reports), 4)
                    .blockLast();
        }
        return file;
    }

    private HostReport report(int host, int round) {
        JobStep step = new JobStep(Launcher.SLURM, id, "0", id, user, hosts * ranksPerHost);
        List<RankSample> ranks = IntStream.range(0, round == rounds ? 0 : ranksPerHost)
                .mapToObj(slot -> sample(step, host * ranksPerHost + slot, slot, round))
                .toList();
        return new HostReport("cn" + host, START.plusSeconds(2L * round), Duration.ofSeconds(2), NODE, ranks);
    }

    private RankSample sample(JobStep step, int rank, int slot, int round) {
        int quarter = step.size() / 4;
        SplittableRandom noise = new SplittableRandom((long) rank << 32 | round);
        long cpuMillis = rank == quarter ? 300 : 1900L * round + 10L * noise.nextInt(10);
        long rss = 200 * MIB + (rank == 2 * quarter ? 300 * MIB * round / rounds : 0);
        long peak = rss + (rank == 3 * quarter && round >= rounds / 3 ? 400 * MIB : 0);
        return new RankSample(
                        step,
                        rank,
                        5000 + slot,
                        START,
                        command,
                        rank == quarter ? 'S' : 'R',
                        3,
                        20,
                        Duration.ofMillis(cpuMillis),
                        new CpuSet(Integer.toString(slot)),
                        slot,
                        new RankSample.Memory(rss - noise.nextLong(MIB), peak, 0, 0, 0),
                        0,
                        0,
                        RankSample.Cgroup.UNKNOWN)
                .rounded();
    }
}
