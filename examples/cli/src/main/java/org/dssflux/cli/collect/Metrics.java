package org.dssflux.cli.collect;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.dssflux.cli.ranks.CpuMeter;
import org.dssflux.cli.ranks.Row;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.NodeStats.Disk;
import org.dssflux.codec.value.NodeStats.Interface;
import org.dssflux.codec.value.Text;

/** A cluster's latest figures, made afresh for each scrape so that whatever has ended is gone. */
final class Metrics implements MultiCollector {
    private static final double MIB = 1024 * 1024;
    private static final double SECTOR = 512;
    private static final double MILLI = 1e-3;

    private static final List<Metric<Cluster.Tracked>> OF_RANK = List.of(
            new Metric<>("cpu_seconds_total", "User and system CPU time.", Cluster.Tracked::cpuSeconds),
            new Metric<>(
                    "resident_memory_bytes",
                    "Resident set size.",
                    p -> MIB * p.stats().rss()),
            new Metric<>(
                    "proportional_memory_bytes",
                    "Proportional set size.",
                    p -> MIB * p.stats().pss()),
            new Metric<>(
                    "virtual_memory_bytes",
                    "Virtual size.",
                    p -> MIB * p.stats().vsize()),
            new Metric<>(
                    "peak_virtual_memory_bytes",
                    "Greatest virtual size.",
                    p -> MIB * p.stats().peakVsize()),
            new Metric<>("threads", "Number of threads.", p -> p.stats().threads()));

    private static final List<Metric<NodeStats>> OF_NODE = List.of(
            new Metric<>("load1", "Load average over 1 minute.", NodeStats::load1),
            new Metric<>("load5", "Load average over 5 minutes.", NodeStats::load5),
            new Metric<>("load15", "Load average over 15 minutes.", NodeStats::load15),
            new Metric<>("memory_size_bytes", "Usable memory.", n -> MIB * n.totalMemory()),
            new Metric<>("memory_free_bytes", "Memory that holds nothing.", n -> MIB * n.freeMemory()),
            new Metric<>("memory_buffers_bytes", "Block device buffers.", n -> MIB * n.buffers()),
            new Metric<>("memory_cached_bytes", "The page cache.", n -> MIB * n.cached()),
            new Metric<>("memory_mapped_bytes", "Files mapped into memory.", n -> MIB * n.mapped()),
            new Metric<>("swap_size_bytes", "Swap space.", n -> MIB * n.swapTotal()),
            new Metric<>("swap_free_bytes", "Unused swap space.", n -> MIB * n.swapFree()),
            new Metric<>("swap_cached_bytes", "Memory that is also in swap.", n -> MIB * n.swapCached()),
            new Metric<>("sample_time_seconds", "Unix time of the sample.", n -> CpuMeter.seconds(n.sampleTime())));

    private static final List<Metric<Disk>> OF_DISK = List.of(
            new Metric<>("reads_total", "Finished reads.", d -> unsigned(d.readsCompleted())),
            new Metric<>("read_bytes_total", "Bytes read.", d -> SECTOR * unsigned(d.sectorsRead())),
            new Metric<>("read_seconds_total", "Time spent on reads.", d -> MILLI * unsigned(d.millisReading())),
            new Metric<>("writes_total", "Finished writes.", d -> unsigned(d.writesCompleted())),
            new Metric<>("written_bytes_total", "Bytes written.", d -> SECTOR * unsigned(d.sectorsWritten())),
            new Metric<>("write_seconds_total", "Time spent on writes.", d -> MILLI * unsigned(d.millisWriting())),
            new Metric<>("busy_seconds_total", "Time with a request under way.", d -> MILLI * unsigned(d.millisIo())),
            new Metric<>("requests_in_progress", "Requests under way.", d -> unsigned(d.iosInProgress())));

    private static final List<Metric<Interface>> OF_NETWORK = List.of(
            new Metric<>("received_bytes_total", "Bytes in.", i -> unsigned(i.bytesReceived())),
            new Metric<>("received_packets_total", "Packets in.", i -> unsigned(i.packetsReceived())),
            new Metric<>("receive_errors_total", "Bad packets in.", i -> unsigned(i.receiveErrors())),
            new Metric<>("sent_bytes_total", "Bytes out.", i -> unsigned(i.bytesSent())),
            new Metric<>("sent_packets_total", "Packets out.", i -> unsigned(i.packetsSent())),
            new Metric<>("send_errors_total", "Failures to send.", i -> unsigned(i.sendErrors())));

    private static final List<Metric<Cluster.State>> OF_COLLECTOR =
            List.of(new Metric<>("agents", "Agents that are reporting.", Cluster.State::agents));

    private final Cluster cluster;

    Metrics(Cluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public MetricSnapshots collect() {
        Cluster.State state = cluster.state();
        // Maps, because the client fails the whole scrape over two series with the same labels.
        Map<Labels, Cluster.Tracked> ranks = new HashMap<>();
        Map<Labels, NodeStats> nodes = new HashMap<>();
        Map<Labels, Disk> disks = new HashMap<>();
        Map<Labels, Interface> interfaces = new HashMap<>();
        state.processes().forEach(process -> ranks.put(labelsOf(process), process));
        state.nodes().forEach((host, node) -> {
            nodes.put(labels("host", host), node);
            node.disks().forEach(disk -> disks.put(labels("host", host, "device", "" + disk.name()), disk));
            node.interfaces().forEach(each -> interfaces.put(labels("host", host, "device", "" + each.name()), each));
        });
        return new MetricSnapshots(Stream.of(
                        snapshots("dss_", OF_COLLECTOR, Map.of(Labels.EMPTY, state)),
                        snapshots("dss_rank_", OF_RANK, ranks),
                        snapshots("dss_node_", OF_NODE, nodes),
                        snapshots("dss_disk_", OF_DISK, disks),
                        snapshots("dss_network_", OF_NETWORK, interfaces))
                .flatMap(List::stream)
                .toList());
    }

    /** Prometheus keeps the label {@code job} for its own scrape jobs. */
    private static Labels labelsOf(Cluster.Tracked process) {
        Row row = process.row();
        return labels("host", row.host(), "mpi_job", row.job(), "slurm_job", row.slurmJob(), "user", row.user())
                .merge(labels("rank", row.rank() < 0 ? "" : "" + row.rank(), "pid", "" + row.pid()))
                .merge(labels("command", process.stats().command()));
    }

    private static Labels labels(String... namesAndValues) {
        return Labels.of(Stream.of(namesAndValues).map(Text::printable).toArray(String[]::new));
    }

    private static double unsigned(long counter) {
        return counter < 0 ? counter + 0x1p64 : counter;
    }

    private static <T> List<MetricSnapshot> snapshots(String prefix, List<Metric<T>> metrics, Map<Labels, T> series) {
        return metrics.stream().map(metric -> metric.snapshot(prefix, series)).toList();
    }

    /** A counter if its name ends in {@code _total}, and otherwise a gauge. */
    private record Metric<T>(String name, String help, ToDoubleFunction<T> value) {
        MetricSnapshot snapshot(String prefix, Map<Labels, T> series) {
            if (name.endsWith("_total")) {
                CounterSnapshot.Builder counter = CounterSnapshot.builder()
                        .name(prefix + name.replace("_total", ""))
                        .help(help);
                series.forEach((labels, source) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                        .labels(labels)
                        .value(value.applyAsDouble(source))
                        .build()));
                return counter.build();
            }
            GaugeSnapshot.Builder gauge =
                    GaugeSnapshot.builder().name(prefix + name).help(help);
            series.forEach((labels, source) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.applyAsDouble(source))
                    .build()));
            return gauge.build();
        }
    }
}
