package org.dssflux.cli.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.kafka.KafkaBroker;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.ProcessSample;
import org.dssflux.transport.proc.PstatReport;
import org.dssflux.transport.stats.Agent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Tag("long")
@Timeout(400)
class KafkaCollectTest {
    @TempDir
    Path directory;

    @Test
    void twoCollectorsShareATopicAndEachReportIsReadBackOnce() throws IOException, InterruptedException {
        Path one = directory.resolve("one.uri");
        Path two = directory.resolve("two.uri");
        List<String> hosts = IntStream.range(0, 4).mapToObj(i -> "n" + i).toList();
        try (KafkaBroker broker = KafkaBroker.start(directory.resolve("kafka"), KafkaBroker.FRUGAL);
                DssRun first = dss("collect", "--quiet", "--kafka", broker.bootstrap(), "--uri-file", one);
                DssRun second = dss("collect", "--quiet", "--kafka", broker.bootstrap(), "--uri-file", two)) {
            first.awaitErr("listening");
            second.awaitErr("listening");
            Flux.fromIterable(hosts)
                    .flatMap(host -> Agent.of(interval -> report(host).toHostReport())
                            .to(Contact.of(one), Contact.of(two))
                            .interval(Duration.ofMillis(50))
                            .count(5)
                            .start()
                            .onClose())
                    .blockLast();
            for (Path collector : List.of(one, two)) {
                try (Peer plainStreams =
                        OobClient.connect(Contact.of(collector)).block()) {
                    plainStreams
                            .send(PstatReport.TOPIC, Mono.just(report("pstat")))
                            .block();
                }
            }

            KafkaOptions topic = new KafkaOptions();
            topic.bootstrap = broker.bootstrap();
            var stored = topic.read(null).collectMultimap(HostReport::host).block();
            assertThat(stored.remove("pstat")).hasSize(2);
            assertThat(stored)
                    .containsOnlyKeys(hosts)
                    .allSatisfy((host, reports) -> assertThat(reports).hasSize(5));
            assertThat(dss("report", "--kafka", broker.bootstrap(), "--json")
                            .succeeds()
                            .jsonLines())
                    .map(row -> row.get("host").textValue() + " " + row.get("cpu_seconds"))
                    .containsExactly("n0 9.0", "n1 9.0", "n2 9.0", "n3 9.0", "pstat 9.0");
        }
    }

    private static PstatReport report(String host) {
        NodeStats node = new NodeStats(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, new Timeval(1, 0), List.of(), List.of());
        ProcessStats rank = new ProcessStats(
                host, 0, 42, "solver", 'R', new Timeval(9, 0), 20, (short) 1, 1, 1, 1, 1, (short) 0, new Timeval(1, 0));
        return new PstatReport(host, node, List.of(new ProcessSample(rank, "7", "", "ann", host)));
    }
}
