package org.dssflux.cli.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.dssflux.cli.DssRun.dss;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.IdleJob;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.ProcessSample;
import org.dssflux.transport.proc.PstatReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class CollectTest {
    private static final String RSS = "dss_rank_resident_memory_bytes";
    private static final String CPU = "dss_rank_cpu_seconds_total";

    @TempDir
    Path directory;

    @Test
    void metricsTellTwoJobsApartAndEndedRanksVanish() throws IOException {
        try (IdleJob first = IdleJob.start(directory, 2, "-x", "SLURM_JOB_ID=4711");
                IdleJob second = IdleJob.start(directory, 2);
                DssRun collector = collect("--quiet", "--prometheus", 0);
                DssRun agent = dss("agent", uriFile(), "--interval", "0.1")) {
            collector.awaitErr("joined");
            Scrape both = Scrape.of(collector);
            for (IdleJob job : List.of(first, second)) {
                for (int rank = 0; rank < 2; rank++) {
                    assertThat(both.value(RSS, labelsOf(job, rank)))
                            .isCloseTo(job.residentMib(rank) * 1024 * 1024, withinPercentage(5));
                }
            }
            String[] firstRank = labelsOf(first, 0);
            assertThat(both.series(RSS, firstRank).get(0))
                    .contains("slurm_job=\"4711\"", "user=\"" + System.getProperty("user.name") + "\"");

            assertThat(first.finish()).isEmpty();
            Scrape one = Scrape.until(
                    collector, scrape -> scrape.series(RSS, firstRank).isEmpty());
            assertThat(one.series(RSS, labelsOf(second, 0))).hasSize(1);

            agent.stop().succeeds();
            collector.awaitErr(" left");
            assertThat(Scrape.of(collector).series(RSS)).isEmpty();
            assertThat(second.finish()).isEmpty();
            both.passesPromtool();
        }
    }

    @Test
    void metricsAreInBaseUnitsAndDocumented() throws IOException {
        try (DssRun collector = collect("--quiet", "--prometheus", 0)) {
            Peer agent = send(report("n1", "solver", 90), report("n1", "solver", 89));
            Scrape scrape = Scrape.of(collector);
            agent.shutdown().block();

            assertThat(scrape.text()).contains("# TYPE " + CPU + " counter");
            assertThat(scrape.value(CPU)).as("never goes back").isEqualTo(90.5);
            assertThat(scrape.value(RSS)).isEqualTo(3 << 20);
            assertThat(scrape.value("dss_node_memory_size_bytes")).isEqualTo(4 << 20);
            assertThat(scrape.value("dss_disk_read_bytes_total")).isEqualTo(3 * 512);
            assertThat(scrape.value("dss_disk_write_seconds_total")).isEqualTo(8);
            assertThat(scrape.value("dss_network_sent_bytes_total")).isEqualTo(0x1p64);
            assertThat(scrape.value("dss_agents")).isEqualTo(1);
            String manual = Files.readString(Resources.projectFile("docs/cluster-statistics.md"));
            assertThat(scrape.text().lines().filter(line -> line.startsWith("# TYPE ")))
                    .map(line -> line.split(" ", -1)[2])
                    .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
        }
    }

    @Test
    void figuresReachTheMetricsAndTheRecordingUnrounded() throws IOException {
        Path recording = directory.resolve("run.dss");
        float onePageInMib = 4096f / (1 << 20);
        NodeStats node =
                new NodeStats(1, 2, 3, 4, onePageInMib, 6, 7, 8, 9, 10, 11, new Timeval(1, 0), List.of(), List.of());
        try (DssRun collector = collect("--quiet", "--prometheus", 0, "--record", recording)) {
            Peer agent = send(new PstatReport("n1", node, List.of()));

            assertThat(Scrape.of(collector).value("dss_node_memory_free_bytes")).isEqualTo(4096);
            agent.shutdown().block();
        }
        JsonNode recorded = dss("decode", recording).succeeds().jsonLines().get(0);
        assertThat(recorded.at("/value/node/memory/freeBytes").asLong()).isEqualTo(4096);
    }

    @Test
    void withoutRankMetricsAJobIsSummedOverItsHosts() throws IOException {
        try (DssRun collector = collect("--quiet", "--prometheus", 0, "--no-rank-metrics")) {
            Peer agent = send(report("n1", "solver", 10), report("n2", "solver", 20));
            Scrape scrape = Scrape.of(collector);
            agent.shutdown().block();

            assertThat(scrape.text()).doesNotContain("dss_rank_");
            assertThat(scrape.value("dss_job_hosts")).isEqualTo(2);
            assertThat(scrape.value("dss_job_cpu_seconds_total")).isEqualTo(31);
            assertThat(scrape.value("dss_job_resident_memory_bytes")).isEqualTo(6 << 20);
            assertThat(scrape.value("dss_node_up", "n2")).isEqualTo(1);
        }
    }

    @Test
    void metricsStayOnLoopbackUnlessTheyAreMoved() throws IOException {
        try (DssRun collector = collect("--quiet", "--host", "127.0.0.2", "--prometheus", 0)) {
            assertThat(collector.err()).contains("http://127.0.0.1:");
            assertThat(Scrape.of(collector).value("dss_agents")).isZero();
        }
        try (DssRun collector = collect("--quiet", "--metrics-host", "127.0.0.2", "--prometheus", 0)) {
            assertThat(collector.err()).contains("http://127.0.0.2:");
            assertThat(Scrape.of(collector).value("dss_agents")).isZero();
        }
        assertThat(dss("collect", "--metrics-host", "127.0.0.2").fails(2)).contains("--prometheus");
    }

    @Test
    void textFromAPeerStaysText() throws IOException {
        String host = "n\"} 1\nforged{a=\"\033[2J\u009b\u202e\\";
        String command = "\033]0;title\007\udcff";
        try (DssRun table = collect("--prometheus", 0)) {
            Peer agent = send(report(host, command, Long.MAX_VALUE), report(host, command, Long.MIN_VALUE));
            table.awaitOut("total");
            Scrape scrape = Scrape.of(table);
            agent.shutdown().block();

            assertThat(table.out()).contains("\\x1b]0;title\\x07\\xff");
            assertThat(List.of(table.out(), table.err(), scrape.text())).allSatisfy(CollectTest::isInert);
            assertThat(scrape.series(RSS)).hasSize(1);
            scrape.passesPromtool();
        }
        try (DssRun lines = collect("--json")) {
            send(report(host, command, 1)).shutdown().block();

            isInert(lines.out());
            assertThat(lines.jsonLines().get(0).at("/value/host").asText()).isEqualTo(host);
        }
    }

    @Test
    void twoAgentsOnOneHostGiveEachSeriesOnce() throws IOException {
        try (DssRun collector = collect("--quiet", "--prometheus", 0)) {
            List<Peer> agents = List.of(send(report("n1", "solver", 1)), send(report("n1", "solver", 2)));
            Scrape scrape = Scrape.of(collector);
            agents.forEach(agent -> agent.shutdown().block());

            assertThat(scrape.value("dss_agents")).isEqualTo(2);
            assertThat(scrape.value(CPU)).isEqualTo(2.5);
        }
    }

    @Test
    void aRecordingGrowsAcrossRestartsAndPlainDecodeReadsIt() {
        Path recording = directory.resolve("run.dss");
        long self = ProcessHandle.current().pid();
        StringBuilder printed = new StringBuilder();
        for (int run = 0; run < 2; run++) {
            try (DssRun collector = collect("--json", "--record", recording)) {
                DssRun agent = dss("agent", uriFile(), "--pid", self, "--count", 2, "--interval", "0.01");
                assertThat(agent.succeeds().err()).contains("2 reports confirmed, 0 not confirmed");
                printed.append(collector.out());
            }
        }
        DssRun decoded = dss("decode", recording).succeeds();

        assertThat(decoded.out()).isEqualTo(printed.toString()).hasLineCount(4).doesNotContain("\"payload\"");
        assertThat(decoded.jsonLines().get(0).at("/value/ranks/0/pid").asLong()).isEqualTo(self);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aReportThatCannotBeKeptIsNotConfirmedAndEndsTheCollector() {
        Path pipe = directory.resolve("pipe");
        DssRun collector;
        try (Child leavesAtOnce = Child.start("sh", "-c", "mkfifo $0; echo made; : < $0", pipe.toString())) {
            leavesAtOnce.awaitOut("made");
            collector = collect("--quiet", "--record", pipe);
            leavesAtOnce.awaitSuccess();
        }
        Peer agent = OobClient.connect(Contact.of(uriFile())).block();

        StepVerifier.create(agent.send(PstatReport.TOPIC, Flux.just(report("n1", "solver", 1))))
                .verifyErrorMatches(failure -> failure instanceof StreamException lost
                        && lost.progress().confirmed() == 0);
        assertThat(collector.fails(1)).contains("cannot write to " + pipe);
    }

    private static void isInert(String output) {
        assertThat(output).doesNotContain("\033", "\007", "\u009b", "\u202e", "\nforged");
    }

    private Path uriFile() {
        return directory.resolve("collector.uri");
    }

    private DssRun collect(Object... options) {
        Object[] arguments = Flux.<Object>just("collect", "--uri-file", uriFile())
                .concatWithValues(options)
                .toStream()
                .toArray();
        return dss(arguments).awaitErr("listening");
    }

    private Peer send(PstatReport... reports) {
        Peer peer = OobClient.connect(Contact.of(uriFile())).block();
        peer.send(PstatReport.TOPIC, Flux.just(reports)).block();
        return peer;
    }

    private static String[] labelsOf(IdleJob job, int rank) throws IOException {
        long jobid = ContactUri.parse(job.uri()).name().jobid() + 1;
        return new String[] {
            "mpi_job=\"" + jobid + "\"",
            "rank=\"" + rank + "\"",
            "pid=\"" + job.pids().get(rank) + "\""
        };
    }

    private static PstatReport report(String host, String command, long cpuSeconds) {
        Timeval now = new Timeval(1_700_000_000, 0);
        ProcessStats stats = new ProcessStats(
                "n1",
                0,
                77,
                command,
                command.charAt(0),
                new Timeval(cpuSeconds, 500_000),
                20,
                (short) 1,
                1,
                2,
                3,
                4,
                (short) 0,
                now);
        NodeStats.Disk disk = new NodeStats.Disk(command, 1, 2, 3, 4, 5, 6, 7, 8000, 9, 10, 11);
        NodeStats.Interface link = new NodeStats.Interface(null, 1, 2, 3, -1, 5, 6);
        NodeStats node = new NodeStats(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, now, List.of(disk, disk), List.of(link));
        return new PstatReport(host, node, List.of(new ProcessSample(stats, command, command, command, host)));
    }
}
