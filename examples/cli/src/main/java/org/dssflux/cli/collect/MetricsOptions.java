package org.dssflux.cli.collect;

import io.netty.util.NetUtil;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.transport.stats.ClusterMetrics;
import org.dssflux.transport.stats.ClusterState;
import org.dssflux.transport.stats.Collector;
import org.dssflux.transport.stats.MetricFamily;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether, where and what a collector serves to Prometheus. */
final class MetricsOptions {
    @Option(
            names = "--prometheus",
            paramLabel = "PORT",
            converter = Whole.PortOrZero.class,
            description = "Serve the latest figures at /metrics, to any user of this host. 0 takes a free port.")
    @Nullable
    Integer port;

    @Option(
            names = "--metrics-host",
            paramLabel = "HOST",
            description = "The address for --prometheus, which has no TLS and admits anyone. Default: 127.0.0.1.")
    @Nullable
    String address;

    @Option(
            names = "--no-rank-metrics",
            description = "Serve only the series of jobs and hosts, as a large site should.")
    boolean omitsRanks;

    @Nullable
    HTTPServer serve(Collector collector, Terminal terminal) {
        if (port == null) {
            if (address != null || omitsRanks) {
                throw Failure.usage("--metrics-host and --no-rank-metrics need --prometheus PORT");
            }
            return null;
        }
        String host = Objects.requireNonNullElse(address, "127.0.0.1");
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> snapshots(collector.state()));
        try {
            HTTPServer server = HTTPServer.builder()
                    .inetAddress(InetAddress.getByName(host))
                    .port(port)
                    .registry(registry)
                    .buildAndStart();
            terminal.note("metrics at http://" + NetUtil.toSocketAddressString(host, server.getPort()) + "/metrics");
            return server;
        } catch (IOException e) {
            throw new Failure("cannot serve metrics on " + host + ", port " + port + ": " + e.getMessage(), e);
        }
    }

    private MetricSnapshots snapshots(ClusterState state) {
        List<MetricFamily> families = new ArrayList<>(ClusterMetrics.ofJobsAndHosts(state));
        if (!omitsRanks) {
            families.addAll(ClusterMetrics.ofRanks(state));
        }
        // The metrics of one rank or host share their labels, which are slow to check.
        IdentityHashMap<Map<String, String>, Labels> checked = new IdentityHashMap<>();
        Function<MetricFamily.Point, Labels> labels = point -> checked.computeIfAbsent(
                point.labels(), map -> Labels.of(List.copyOf(map.keySet()), List.copyOf(map.values())));
        return new MetricSnapshots(
                families.stream().map(family -> snapshot(family, labels)).toList());
    }

    private static MetricSnapshot snapshot(MetricFamily family, Function<MetricFamily.Point, Labels> labels) {
        if (family.isCounter()) {
            CounterSnapshot.Builder counter = CounterSnapshot.builder()
                    .name(family.name().replace("_total", ""))
                    .help(family.help());
            family.points()
                    .forEach(point -> counter.dataPoint(CounterDataPointSnapshot.builder()
                            .labels(labels.apply(point))
                            .value(point.value())
                            .build()));
            return counter.build();
        }
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(family.name()).help(family.help());
        family.points()
                .forEach(point -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(labels.apply(point))
                        .value(point.value())
                        .build()));
        return gauge.build();
    }
}
