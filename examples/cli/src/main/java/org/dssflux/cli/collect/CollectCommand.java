package org.dssflux.cli.collect;

import io.netty.util.NetUtil;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Objects;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.net.ServerOptions;
import org.dssflux.cli.ranks.OrderOption;
import org.dssflux.cli.ranks.View;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.transport.ContactUri;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.publisher.Mono;

/** {@code dss collect}. */
@Command(
        name = "collect",
        description = "Receive from any number of 'dss agent's, and show their ranks in a live table.",
        footer = "  dss collect --host 0.0.0.0 --key dss.key --uri-file collector.uri --record run.dss")
public final class CollectCommand implements Subcommand {
    private static final Duration REFRESH = Duration.ofSeconds(1);

    @Mixin
    ServerOptions listening = new ServerOptions();

    @Option(names = "--json", description = "Print each report as a message line, in place of the table.")
    boolean json;

    @Option(names = "--quiet", description = "Show no table, as for a collector in the background.")
    boolean quiet;

    @Mixin
    OrderOption sorting = new OrderOption();

    @Mixin
    RecordOption recording = new RecordOption();

    @Option(
            names = "--prometheus",
            paramLabel = "PORT",
            converter = Whole.PortOrZero.class,
            description = "Serve the latest figures at /metrics, to any user of this host. 0 takes a free port.")
    @Nullable
    Integer metricsPort;

    @Option(
            names = "--metrics-host",
            paramLabel = "HOST",
            description = "The address for --prometheus, which has no TLS and admits anyone. Default: 127.0.0.1.")
    @Nullable
    String metricsHost;

    private final Cluster cluster = new Cluster();

    @Override
    @SuppressWarnings("try") // The metrics server only needs closing.
    public void run(Terminal terminal) throws IOException {
        checkDestinations(terminal);
        try (HTTPServer metrics = serveMetrics(terminal);
                Archive archive = new Archive(recording, json ? terminal.out() : null)) {
            Collector collector = new Collector(cluster, archive, terminal::note);
            listening.serve(
                    terminal,
                    collector.server(),
                    () -> {
                        archive.start(terminal);
                        // A link that led nowhere may lead to the recording now.
                        requireOwnFile();
                    },
                    uri -> Mono.fromCallable(() -> {
                        watch(collector, archive, uri, terminal);
                        return true;
                    }));
        } catch (IOException | RuntimeException e) {
            if (recording.isGiven() && terminal.outputClosed()) {
                throw new Failure.CutShort(
                        "stopped recording to " + recording
                                + ", because nothing reads stdout any more; to record only, give --quiet and no --json",
                        e);
            }
            throw e;
        }
    }

    private void checkDestinations(Terminal terminal) throws IOException {
        requireOwnFile();
        if (recording.isGiven() && OutputFiles.isStdout(recording.path())) {
            var unused = terminal.binaryOut();
            if (json || !quiet) {
                throw Failure.usage("--record " + recording + " is stdout, which then needs --quiet and no --json");
            }
        }
    }

    private void requireOwnFile() {
        if (recording.isGiven()) {
            recording.checkApartFrom(listening);
        }
    }

    private @Nullable HTTPServer serveMetrics(Terminal terminal) {
        if (metricsPort == null) {
            if (metricsHost != null) {
                throw Failure.usage("--metrics-host needs --prometheus PORT");
            }
            return null;
        }
        String host = Objects.requireNonNullElse(metricsHost, "127.0.0.1");
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register(new Metrics(cluster));
        try {
            HTTPServer metrics = HTTPServer.builder()
                    .inetAddress(InetAddress.getByName(host))
                    .port(metricsPort)
                    .registry(registry)
                    .buildAndStart();
            String where = NetUtil.toSocketAddressString(host, metrics.getPort());
            terminal.note("metrics at http://" + where + "/metrics");
            return metrics;
        } catch (IOException e) {
            throw new Failure("cannot serve metrics on " + host + ", port " + metricsPort + ": " + e.getMessage(), e);
        }
    }

    private void watch(Collector collector, Archive archive, ContactUri uri, Terminal terminal) throws IOException {
        boolean showsTable = !json && !quiet;
        try (View view = showsTable ? View.open(terminal, sorting.order()) : View.plain(terminal, sorting.order())) {
            if (showsTable && terminal.outIsScreen()) {
                // The table covers the line that announced it.
                view.note("listening at " + uri);
            }
            collector.noteTo(view::note);
            do {
                archive.check();
                if (showsTable) {
                    view.show(cluster.state().snapshot());
                }
            } while (view.pause(REFRESH));
        } finally {
            collector.noteTo(terminal::note);
        }
    }
}
