package org.dssflux.cli.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.IdleJob;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class AgentTest {
    private static final long SELF = ProcessHandle.current().pid();

    @TempDir
    Path directory;

    @Test
    void waitsForItsFirstCollectorAndOutlivesAKilledOneAndAStoppedOne() {
        Path uri = directory.resolve("collector.uri");
        try (DssRun agent = dss("agent", uri, "--pid", SELF, "--interval", "0.05", "--wait", 100)) {
            agent.awaitErr("waiting for the collector");
            List<String> quickStart = List.of("-XX:TieredStopAtLevel=1");
            try (Child killed = Child.java(quickStart, Dss.class, "collect", "--json", "--uri-file", uri.toString())) {
                killed.awaitOut("node_stat");
            }
            for (int restart = 0; restart < 2; restart++) {
                try (DssRun collector = dss("collect", "--json", "--uri-file", uri)) {
                    collector.awaitOut("node_stat").stop().succeeds();
                }
            }

            assertThat(agent.stop().succeeds().err())
                    .containsPattern("not confirmed: the report of 2[0-9T:.-]+Z, with 1 PSTAT: ")
                    .containsPattern("[0-9]+ reports confirmed, [1-9] not confirmed");
        }
    }

    @Test
    void samplesOnlyOnceTheCollectorHasDealtWithTheReportBefore() {
        List<Instant> sampled = new CopyOnWriteArrayList<>();
        List<Instant> stored = new CopyOnWriteArrayList<>();
        try (OobServer slow = OobServer.create()
                .onStream(
                        Report.TOPIC,
                        (peer, reports) -> reports.doOnNext(report ->
                                        sampled.add(report.node().sampleTime().toInstant()))
                                .delayElements(Duration.ofMillis(300))
                                .doOnNext(report -> stored.add(Instant.now()))
                                .then())
                .bindNow()) {
            dss("agent", slow.uri(), "--pid", SELF, "--interval", "0.001", "--count", 4)
                    .succeeds();
        }

        assertThat(sampled).hasSize(4);
        for (int i = 1; i < sampled.size(); i++) {
            assertThat(sampled.get(i)).isAfter(stored.get(i - 1));
        }
    }

    @Test
    void stoppedWhileTheCollectorIsStuckItSaysWhatWasNotConfirmed() {
        Sinks.Empty<Void> arrived = Sinks.empty();
        try (OobServer stuck = OobServer.create()
                .onStream(
                        Report.TOPIC,
                        (peer, reports) -> reports.doOnNext(report -> arrived.tryEmitEmpty())
                                .then(Mono.never()))
                .bindNow()) {
            DssRun agent = dss("agent", stuck.uri(), "--pid", SELF);
            arrived.asMono().block();

            assertThat(agent.stop().succeeds().err()).contains("0 reports confirmed, 1 not confirmed");
        }
    }

    @Test
    void stoppedBeforeItsCountItFails() {
        DssRun agent = dss("agent", directory.resolve("absent.uri"), "--pid", SELF, "--count", 1, "--wait", 100);

        assertThat(agent.awaitErr("waiting for the collector").stop().fails(1))
                .contains("0 reports confirmed", "stopped before the end");
    }

    @Test
    void matchSelectsByCommandLine() {
        String mark = UUID.randomUUID().toString();
        Path uri = directory.resolve("collector.uri");
        try (Child wanted = Child.start("sh", "-c", "read line", mark);
                Child launcher = Child.start("sh", "-c", "read line", "dss", "agent", "--match", mark);
                DssRun collector = dss("collect", "--json", "--uri-file", uri).awaitErr("listening")) {
            dss("agent", uri, "--match", mark, "--count", 1).succeeds();
            JsonNode report = collector.jsonLines().get(0);

            assertThat(launcher.process().isAlive()).isTrue();
            assertThat(report.findValues("pid"))
                    .map(JsonNode::asLong)
                    .containsExactly(wanted.process().pid());
        }
    }

    @Test
    void anMpirunIsNotTakenForACollector() throws IOException {
        try (IdleJob job = IdleJob.start(directory, 1)) {
            assertThat(dss("agent", job.uriFile()).fails(1)).contains("is not a collector");
            assertThat(job.finish()).isEmpty();
        }
    }

    @Test
    void slipsEndItWithTheCause() {
        Path absent = directory.resolve("absent.uri");
        assertThat(dss("agent", absent, "--wait", "0.001").fails(1)).contains("absent.uri");
        assertThat(dss("agent", absent, "--pid", 999_999_999).fails(1)).contains("no such process");
        assertThat(dss("agent", absent, "--match", "(").fails(2)).contains("--match");
        try (OobServer other = OobServer.create().bindNow()) {
            assertThat(dss("agent", other.uri()).fails(1)).contains("is not a collector");
        }
    }
}
