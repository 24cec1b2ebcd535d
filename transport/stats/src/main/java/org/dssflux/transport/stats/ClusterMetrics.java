package org.dssflux.transport.stats;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.dssflux.codec.value.NodeStats.Disk;
import org.dssflux.codec.value.NodeStats.Interface;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.RankSample;

/**
 * A cluster's state as metrics. Whatever has ended has none, except for a while a job that ran out of memory. A host that is
 * down has only {@code dss_node_up}.
 */
public final class ClusterMetrics {
    private static final double SECTOR = 512;
    private static final double MILLIS = 1000;

    /** Prometheus keeps the label {@code job} for its own scrape jobs. */
    private static final List<String> JOB_LABELS = List.of("mpi_job", "step", "slurm_job", "user");

    private static final List<String> RANK_LABELS =
            List.of("mpi_job", "step", "slurm_job", "user", "host", "rank", "pid", "command");
    private static final List<String> HOST_LABELS = List.of("host");
    private static final List<String> DEVICE_LABELS = List.of("host", "device");

    private static final List<Metric<ClusterState>> OF_COLLECTOR =
            List.of(new Metric<>("agents", "Agents that are reporting.", ClusterState::agents));

    private static final List<Metric<Integer>> OF_LIVENESS =
            List.of(new Metric<>("up", "1, or 0 once the host has missed three reports.", Integer::doubleValue));

    private static final List<Metric<JobSums>> OF_JOB = List.of(
            new Metric<>("ranks", "Ranks that are running.", j -> j.ranks),
            new Metric<>("hosts", "Hosts that those are on.", j -> j.hosts.size()),
            new Metric<>(
                    "cpu_seconds_total",
                    "User and system CPU time, also of ranks that have ended.",
                    j -> j.cpuMillis / MILLIS),
            new Metric<>("resident_memory_bytes", "Sum of the resident set sizes.", j -> j.rssBytes),
            new Metric<>("proportional_memory_bytes", "Sum of the proportional set sizes.", j -> j.pssBytes),
            new Metric<>("rank_peak_resident_memory_bytes", "Highest peak of any one rank.", j -> j.peakRankBytes),
            new Metric<>(
                    "memory_limit_ratio", "Share of its limit that the fullest cgroup holds.", j -> j.fullestCgroup),
            new Metric<>("oom_kills_total", "Processes of its cgroups killed for lack of memory.", j -> j.oomKills));

    private static final List<Metric<RankSample>> OF_RANK = List.of(
            new Metric<>(
                    "cpu_seconds_total",
                    "User and system CPU time.",
                    r -> r.cpuTime().toMillis() / MILLIS),
            new Metric<>(
                    "resident_memory_bytes",
                    "Resident set size.",
                    r -> r.memory().rssBytes()),
            new Metric<>(
                    "peak_resident_memory_bytes",
                    "Greatest resident set size.",
                    r -> r.memory().peakRssBytes()),
            new Metric<>(
                    "proportional_memory_bytes",
                    "Proportional set size.",
                    r -> r.memory().pssBytes()),
            new Metric<>(
                    "virtual_memory_bytes", "Virtual size.", r -> r.memory().virtualBytes()),
            new Metric<>(
                    "peak_virtual_memory_bytes",
                    "Greatest virtual size.",
                    r -> r.memory().peakVirtualBytes()),
            new Metric<>("read_bytes_total", "Bytes read.", RankSample::readBytes),
            new Metric<>("written_bytes_total", "Bytes written.", RankSample::writtenBytes),
            new Metric<>("threads", "Number of threads.", RankSample::threads));

    private static final List<Metric<HostReport>> OF_NODE = List.of(
            new Metric<>("cpus", "CPUs that are online.", n -> n.node().cpus()),
            new Metric<>("load1", "Load average over 1 minute.", n -> n.node().load1()),
            new Metric<>("load5", "Load average over 5 minutes.", n -> n.node().load5()),
            new Metric<>(
                    "load15", "Load average over 15 minutes.", n -> n.node().load15()),
            new Metric<>(
                    "memory_size_bytes",
                    "Usable memory.",
                    n -> n.node().memory().totalBytes()),
            new Metric<>(
                    "memory_available_bytes",
                    "Memory that new programs could have.",
                    n -> n.node().memory().availableBytes()),
            new Metric<>(
                    "memory_free_bytes",
                    "Memory that holds nothing.",
                    n -> n.node().memory().freeBytes()),
            new Metric<>(
                    "memory_buffers_bytes",
                    "Block device buffers.",
                    n -> n.node().memory().buffersBytes()),
            new Metric<>(
                    "memory_cached_bytes",
                    "The page cache.",
                    n -> n.node().memory().cachedBytes()),
            new Metric<>(
                    "memory_shared_bytes",
                    "Shared memory and tmpfs.",
                    n -> n.node().memory().sharedBytes()),
            new Metric<>(
                    "memory_mapped_bytes",
                    "Files mapped into memory.",
                    n -> n.node().memory().mappedBytes()),
            new Metric<>(
                    "memory_huge_bytes",
                    "The pools of huge pages.",
                    n -> n.node().memory().hugeBytes()),
            new Metric<>(
                    "swap_size_bytes", "Swap space.", n -> n.node().memory().swapTotalBytes()),
            new Metric<>(
                    "swap_free_bytes",
                    "Unused swap space.",
                    n -> n.node().memory().swapFreeBytes()),
            new Metric<>(
                    "swap_cached_bytes",
                    "Memory that is also in swap.",
                    n -> n.node().memory().swapCachedBytes()),
            new Metric<>(
                    "sample_time_seconds",
                    "Unix time of the sample.",
                    n -> n.time().toEpochMilli() / MILLIS));

    private static final List<Metric<Disk>> OF_DISK = List.of(
            new Metric<>("reads_total", "Finished reads.", d -> unsigned(d.readsCompleted())),
            new Metric<>("read_bytes_total", "Bytes read.", d -> SECTOR * unsigned(d.sectorsRead())),
            new Metric<>("read_seconds_total", "Time spent on reads.", d -> unsigned(d.millisReading()) / MILLIS),
            new Metric<>("writes_total", "Finished writes.", d -> unsigned(d.writesCompleted())),
            new Metric<>("written_bytes_total", "Bytes written.", d -> SECTOR * unsigned(d.sectorsWritten())),
            new Metric<>("write_seconds_total", "Time spent on writes.", d -> unsigned(d.millisWriting()) / MILLIS),
            new Metric<>("busy_seconds_total", "Time with a request under way.", d -> unsigned(d.millisIo()) / MILLIS),
            new Metric<>("requests_in_progress", "Requests under way.", d -> unsigned(d.iosInProgress())));

    private static final List<Metric<Interface>> OF_NETWORK = List.of(
            new Metric<>("received_bytes_total", "Bytes in.", i -> unsigned(i.bytesReceived())),
            new Metric<>("received_packets_total", "Packets in.", i -> unsigned(i.packetsReceived())),
            new Metric<>("receive_errors_total", "Bad packets in.", i -> unsigned(i.receiveErrors())),
            new Metric<>("sent_bytes_total", "Bytes out.", i -> unsigned(i.bytesSent())),
            new Metric<>("sent_packets_total", "Packets out.", i -> unsigned(i.packetsSent())),
            new Metric<>("send_errors_total", "Failures to send.", i -> unsigned(i.sendErrors())));

    private ClusterMetrics() {}

    /** Returns the series whose number does not grow with the ranks. */
    public static List<MetricFamily> ofJobsAndHosts(ClusterState state) {
        Map<JobStep, List<String>> names = new HashMap<>();
        Map<List<String>, JobSums> jobs = new HashMap<>();
        Map<List<String>, Integer> liveness = new HashMap<>();
        Map<List<String>, HostReport> nodes = new HashMap<>();
        Map<List<String>, Disk> disks = new HashMap<>();
        Map<List<String>, Interface> interfaces = new HashMap<>();
        state.down().forEach(report -> liveness.put(labels(report.host()), 0));
        for (HostReport report : state.up()) {
            String host = report.host();
            liveness.put(labels(host), 1);
            nodes.put(labels(host), report);
            report.node().disks().forEach(disk -> disks.put(labels(host, "" + disk.name()), disk));
            report.node().interfaces().forEach(link -> interfaces.put(labels(host, "" + link.name()), link));
            for (RankSample rank : report.ranks()) {
                if (isOfAJob(rank.step())) {
                    List<String> name = names.computeIfAbsent(rank.step(), ClusterMetrics::labelsOf);
                    jobs.computeIfAbsent(name, same -> new JobSums()).add(state, host, rank);
                }
            }
        }
        state.past().forEach((step, past) -> {
            if (past.oomKills() > 0 && isOfAJob(step)) {
                jobs.computeIfAbsent(labelsOf(step), same -> new JobSums()).addPast(state, step);
            }
        });
        return Stream.of(
                        families("dss_", OF_COLLECTOR, List.of(), Map.of(List.of(), state)),
                        families("dss_job_", OF_JOB, JOB_LABELS, jobs),
                        families("dss_node_", OF_LIVENESS, HOST_LABELS, liveness),
                        families("dss_node_", OF_NODE, HOST_LABELS, nodes),
                        families("dss_disk_", OF_DISK, DEVICE_LABELS, disks),
                        families("dss_network_", OF_NETWORK, DEVICE_LABELS, interfaces))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the series of each rank. */
    public static List<MetricFamily> ofRanks(ClusterState state) {
        Map<List<String>, RankSample> ranks = new HashMap<>();
        for (HostReport report : state.up()) {
            for (RankSample rank : report.ranks()) {
                if (rank.state() != RankSample.ENDED) {
                    List<String> name = new ArrayList<>(labelsOf(rank.step()));
                    String number = rank.rank() < 0 ? "" : "" + rank.rank();
                    name.addAll(labels(report.host(), number, "" + rank.pid(), rank.command()));
                    ranks.put(name, rank);
                }
            }
        }
        return families("dss_rank_", OF_RANK, RANK_LABELS, ranks);
    }

    private static boolean isOfAJob(JobStep step) {
        return !step.job().isEmpty() || !step.slurmJob().isEmpty();
    }

    private static List<String> labelsOf(JobStep step) {
        return labels(step.job(), step.step(), step.slurmJob(), step.user());
    }

    private static List<String> labels(String... values) {
        return Stream.of(values).map(Text::printable).toList();
    }

    private static double unsigned(long counter) {
        return counter < 0 ? counter + 0x1p64 : counter;
    }

    /** The series come as a map, because two with the same labels would fail a whole scrape. */
    private static <T> List<MetricFamily> families(
            String prefix, List<Metric<T>> metrics, List<String> labelNames, Map<List<String>, T> series) {
        List<Map.Entry<Map<String, String>, T>> labelled = new ArrayList<>();
        series.forEach((values, source) -> {
            Map<String, String> labels = new HashMap<>();
            for (int i = 0; i < values.size(); i++) {
                labels.put(labelNames.get(i), values.get(i));
            }
            labelled.add(Map.entry(Map.copyOf(labels), source));
        });
        return metrics.stream()
                .map(metric -> new MetricFamily(
                        prefix + metric.name,
                        metric.help,
                        labelled.stream()
                                .map(each -> new MetricFamily.Point(each.getKey(), metric.of(each.getValue())))
                                .toList()))
                .toList();
    }

    private record Metric<T>(String name, String help, ToDoubleFunction<T> value) {
        /** No figure can be negative, and libraries refuse a counter that is. */
        double of(T source) {
            return Math.max(0, value.applyAsDouble(source));
        }
    }
}
