package org.dssflux.cli.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A real Prometheus, and its tool. */
@Tag("long")
@Timeout(300)
class PrometheusTest {
    private static final String PROTOBUF =
            "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited";

    @TempDir
    Path directory;

    @Test
    @SuppressWarnings("try") // The agent only needs closing.
    void itScrapesInTextAndInProtobuf() throws IOException {
        Path uri = directory.resolve("collector.uri");
        long self = ProcessHandle.current().pid();
        try (DssRun collector = dss("collect", "--quiet", "--uri-file", uri, "--prometheus", 0)
                        .awaitErr("listening");
                DssRun agent = dss("agent", uri, "--pid", self)) {
            URI metrics = Scrape.urlOf(collector);
            Path config = Files.writeString(directory.resolve("prometheus.yml"), """
                    global: {scrape_interval: 1s}
                    rule_files: ['%s']
                    scrape_configs: [{job_name: dss, static_configs: [{targets: ['%s']}]}]
                    """.formatted(
                            Resources.projectFile("examples/service/alerts.yml"), metrics.getAuthority()));
            // With native histograms, Prometheus asks for protobuf first.
            try (Child text = prometheus(config, "text", "--log.level=info");
                    Child protobuf = prometheus(config, "protobuf", "--enable-feature=native-histograms")) {
                for (Child prometheus : new Child[] {text, protobuf}) {
                    JsonNode series = awaitSeries(prometheus, "dss_rank_resident_memory_bytes");

                    assertThat(series.at("/metric/pid").asLong()).isEqualTo(self);
                    assertThat(series.at("/value/1").asText()).matches("[1-9][0-9]{6,}");
                }
            }
            URLConnection asked = metrics.toURL().openConnection(Proxy.NO_PROXY);
            asked.setRequestProperty("Accept", PROTOBUF);
            assertThat(asked.getContentType()).startsWith("application/vnd.google.protobuf");
        }
    }

    private Child prometheus(Path config, String name, String option) {
        return Child.start(
                OpenMpi.require("prometheus"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + directory.resolve(name),
                "--web.listen-address=127.0.0.1:0",
                option);
    }

    private static JsonNode awaitSeries(Child prometheus, String metric) {
        String address = prometheus.awaitErr("msg=\"Listening on\"").replaceAll(".*address=(\\S+).*", "$1");
        URI query = URI.create("http://" + address + "/api/v1/query?query=" + metric);
        return Mono.fromCallable(() -> {
                    try (InputStream in =
                            query.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                        return Resources.parse(new String(in.readAllBytes(), UTF_8))
                                .at("/data/result/0");
                    }
                })
                .onErrorComplete(IOException.class)
                .delaySubscription(Duration.ofMillis(200), Schedulers.boundedElastic())
                .repeat()
                .filter(JsonNode::isObject)
                .blockFirst(Duration.ofSeconds(100));
    }

    @Test
    void theAlertsFireWhenTheyShould() {
        Path cases = Resources.projectFile("examples/cli/src/test/resources/alerts-test.yml");
        try (Child promtool = Child.start(OpenMpi.require("promtool"), "test", "rules", cases.toString())) {
            assertThat(promtool.awaitSuccess()).anyMatch(line -> line.contains("SUCCESS"));
        }
    }
}
