package org.dssflux.cli.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What a collector served at /metrics. */
record Scrape(String text) {
    static URI urlOf(DssRun collector) {
        return URI.create(collector.awaitErr("/metrics").err().replaceAll("(?s).*(http://\\S+).*", "$1"));
    }

    static Scrape of(DssRun collector) throws IOException {
        try (InputStream in =
                urlOf(collector).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new Scrape(new String(in.readAllBytes(), UTF_8));
        }
    }

    /** Scrapes until the condition holds. */
    static Scrape until(DssRun collector, Predicate<Scrape> condition) {
        return Mono.fromCallable(() -> of(collector))
                .delaySubscription(Duration.ofMillis(50), Schedulers.boundedElastic())
                .repeat()
                .filter(condition)
                .blockFirst(Duration.ofSeconds(60));
    }

    /** Returns the lines of one metric that hold all these texts. */
    List<String> series(String name, String... texts) {
        return text.lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> List.of(texts).stream().allMatch(line::contains))
                .toList();
    }

    double value(String name, String... texts) {
        assertThat(series(name, texts)).as("%s in%n%s", name, text).hasSize(1);
        String line = series(name, texts).get(0);
        return Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1));
    }

    void passesPromtool() throws IOException {
        try (Child promtool = Child.start(OpenMpi.require("promtool"), "check", "metrics")) {
            try (OutputStream in = promtool.process().getOutputStream()) {
                in.write(text.getBytes(UTF_8));
            }
            promtool.awaitSuccess();
        }
    }
}
