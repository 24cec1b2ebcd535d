package org.dssflux.transport.proc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class HostReportTest {
    private static final long MIB = 1 << 20;
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00.250Z");
    private static final HostSample HOST = new HostSample(
            64,
            63.5f,
            60.25f,
            41,
            new HostSample.Memory(
                    257_000 * MIB, 120_000 * MIB, 90_000 * MIB, MIB, 30_000 * MIB, 512 * MIB, MIB, 0, 0, 0, 0),
            List.of(new NodeStats.Disk(
                    "nvme0n1", 175276, 33966, 8314850, 22483, 421187, 2303, 38748104, 2523, 0, 821, 33)),
            List.of(
                    new NodeStats.Interface("lo", 1L << 30, 1 << 20, 0, 1L << 30, 1 << 20, 0),
                    new NodeStats.Interface("ib0", 1L << 41, 1 << 30, 0, 1L << 40, 1 << 29, 0)));

    @Test
    void anyReportComesBackEqualInBothEncodings() {
        Random random = new Random(1);
        List<HostReport> reports = IntStream.range(0, 300)
                .mapToObj(n -> report(
                        IntStream.range(0, n % 9).mapToObj(rank -> odd(random)).toList()))
                .toList();
        for (Encoding encoding : Encoding.values()) {
            FrameOptions options = FrameOptions.defaults().withEncoding(encoding);
            assertThat(Flux.fromIterable(reports)
                            .transform(DssFlux.encode(HostReport.TOPIC, options))
                            .transform(DssFlux.decode(HostReport.TOPIC, options))
                            .collectList()
                            .block())
                    .isEqualTo(reports);
        }
    }

    @Test
    void aReportOf64BusyRanksTakesATenthOfItsPstats() {
        Random random = new Random(2);
        HostReport report =
                report(IntStream.range(0, 64).mapToObj(n -> busy(n, random)).toList());
        FrameOptions options =
                FrameOptions.defaults().withEncoding(Encoding.COMPACT).withFraming(Framing.LENGTH);

        ByteBuf bytes = Flux.just(report)
                .transform(DssFlux.encode(HostReport.TOPIC, options))
                .single()
                .block();

        assertThat(HostReport.TOPIC.prefersCompact()).isTrue();
        // As a PstatReport, a host of 64 ranks takes about 15,600 bytes.
        assertThat(bytes.readableBytes()).isLessThan(1_560);
        assertThat(Flux.just(bytes)
                        .transform(DssFlux.decode(HostReport.TOPIC, options))
                        .blockLast())
                .isEqualTo(report);
    }

    @Test
    void aReportOfPstatsIsConverted() {
        ProcessStats stats = new ProcessStats(
                "node0",
                3,
                77,
                "solver",
                'R',
                new Timeval(12, 340_000),
                20,
                (short) 4,
                1.5f,
                100,
                2.25f,
                128,
                (short) 7,
                Timeval.of(NOW));
        NodeStats node = new NodeStats(1, 2, 3, 1000, 100, 10, 200, 0, 0, 0, 5, Timeval.of(NOW), List.of(), List.of());

        HostReport report = new PstatReport(
                        "node0.example", node, List.of(new ProcessSample(stats, "99", "4711", "ann", "node0.example")))
                .toHostReport();

        assertThat(report.time()).isEqualTo(NOW);
        assertThat(report.node().memory().usedBytes()).isEqualTo(690 * MIB);
        assertThat(report.ranks())
                .containsExactly(new RankSample(
                        new JobStep(Launcher.PMIX, "99", "", "4711", "ann", 0),
                        3,
                        77,
                        Instant.EPOCH,
                        "solver",
                        'R',
                        4,
                        20,
                        Duration.ofMillis(12_340),
                        CpuSet.UNKNOWN,
                        7,
                        new RankSample.Memory(2304 << 10, 2304 << 10, 1536 << 10, 100 * MIB, 128 * MIB),
                        0,
                        0,
                        RankSample.Cgroup.UNKNOWN));
    }

    @Test
    void aSetOfCpusHasOneList() {
        assertThat(new CpuSet("8,0-2,3").list()).isEqualTo("0-3,8");
        assertThat(new CpuSet("0-3,8").count()).isEqualTo(5);
        for (String bad : List.of("3-1", "-1", "1,", "x", "0-2000000000")) {
            assertThatIllegalArgumentException().as(bad).isThrownBy(() -> new CpuSet(bad));
        }
    }

    private static HostReport report(List<RankSample> ranks) {
        return new HostReport("node0417.cluster.example", NOW, Duration.ofSeconds(2), HOST, ranks);
    }

    /** Three hours into a job whose ranks differ by a minute of CPU time, 200 MiB of memory and 100 MiB of output. */
    private static RankSample busy(int n, Random random) {
        long rss = 1900 * MIB + random.nextLong(200 * MIB);
        long virtual = rss + 3000 * MIB + random.nextLong(40 * MIB);
        return new RankSample(
                        new JobStep(Launcher.SLURM, "4711042", "0", "4711042", "alice", 4096),
                        640 + n,
                        81_000 + 3 * n + random.nextInt(3),
                        NOW.minusSeconds(10_800).plusMillis(10L * random.nextInt(30)),
                        "solver",
                        random.nextInt(10) == 0 ? 'S' : 'R',
                        3,
                        20,
                        Duration.ofMillis(10_700_000 + 10L * random.nextInt(6000)),
                        new CpuSet(n + "," + (n + 64)),
                        n + 64 * random.nextInt(2),
                        new RankSample.Memory(
                                rss,
                                rss + random.nextLong(30 * MIB),
                                rss - 40 * MIB - random.nextLong(3 * MIB),
                                virtual,
                                virtual + random.nextLong(30 * MIB)),
                        500 * MIB + random.nextLong(10 * MIB),
                        4000 * MIB + random.nextLong(100 * MIB),
                        new RankSample.Cgroup(9182, 240_000 * MIB, 130_000 * MIB, 0))
                .rounded();
    }

    private static RankSample odd(Random random) {
        List<String> cpus = List.of("", "0", "5-9,70", "1,3,5,7,9,11,13,15,17,19,21,23,25,27");
        return new RankSample(
                new JobStep(List.of(Launcher.values()).get(random.nextInt(5)), "j" + random.nextInt(2), "", "", "", 0),
                (int) odd64(random),
                (int) odd64(random),
                Instant.ofEpochMilli(odd64(random)),
                "c" + random.nextInt(3),
                (char) odd64(random),
                (int) odd64(random),
                (int) odd64(random),
                Duration.ofMillis(odd64(random) / 2),
                new CpuSet(cpus.get(random.nextInt(cpus.size()))),
                (int) odd64(random),
                new RankSample.Memory(odd64(random), odd64(random), odd64(random), odd64(random), odd64(random)),
                odd64(random),
                odd64(random),
                new RankSample.Cgroup(odd64(random), 0, 0, 0));
    }

    /** Mostly from so few values that runs and common divisors turn up. */
    private static long odd64(Random random) {
        return switch (random.nextInt(12)) {
            case 0 -> Long.MIN_VALUE;
            case 1 -> Long.MAX_VALUE;
            case 2 -> random.nextLong();
            default -> 6L * random.nextInt(-1, 3);
        };
    }
}
