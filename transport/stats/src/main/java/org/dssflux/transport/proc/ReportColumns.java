package org.dssflux.transport.proc;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * A report as it is sent and stored. A list of records takes a byte for each component, even one that all ranks share;
 * a column takes next to none. A figure that follows another closely is stored as their difference.
 */
record ReportColumns(
        String host,
        Instant time,
        Duration interval,
        HostSample node,
        int count,
        int firstPid,
        Series pidGaps,
        Choice<JobStep> step,
        Series rank,
        Series startedMillis,
        Choice<String> command,
        Series state,
        Series threads,
        Series priority,
        Series cpuMillis,
        Series firstCpu,
        Choice<CpuSet> cpusFromFirst,
        Series lastCpuFromFirst,
        Series rss,
        Series peakAboveRss,
        Series pssBelowRss,
        Series virtualAboveRss,
        Series peakAboveVirtual,
        Series read,
        long firstWritten,
        Series othersWritten,
        Choice<RankSample.Cgroup> cgroup) {

    /** A longer list of CPUs is stored as it is, so that no reader has to make a copy of it for each rank. */
    private static final int MAX_SHIFTED_LIST = 32;

    private static final long MIB = 1024 * 1024;

    static ReportColumns of(HostReport report) {
        List<RankSample> ranks = report.ranks();
        return new ReportColumns(
                report.host(),
                report.time(),
                report.interval(),
                report.node(),
                ranks.size(),
                ranks.isEmpty() ? 0 : ranks.get(0).pid(),
                Series.inFull(IntStream.range(1, ranks.size())
                        .mapToLong(i ->
                                (long) ranks.get(i).pid() - ranks.get(i - 1).pid())
                        .toArray()),
                Choice.of(ranks, RankSample::step),
                Series.of(ranks, RankSample::rank),
                Series.of(ranks, rank -> rank.started().toEpochMilli()),
                Choice.of(ranks, RankSample::command),
                Series.of(ranks, RankSample::state),
                Series.of(ranks, RankSample::threads),
                Series.of(ranks, RankSample::priority),
                Series.of(ranks, rank -> rank.cpuTime().toMillis()),
                Series.of(ranks, ReportColumns::firstCpuOf),
                Choice.of(ranks, rank -> rank.cpus().shifted(-firstCpuOf(rank))),
                Series.of(ranks, rank -> (long) rank.lastCpu() - firstCpuOf(rank)),
                ofMemory(ranks, RankSample.Memory::rssBytes),
                ofMemory(ranks, memory -> memory.peakRssBytes() - memory.rssBytes()),
                ofMemory(ranks, memory -> memory.rssBytes() - memory.pssBytes()),
                ofMemory(ranks, memory -> memory.virtualBytes() - wholeMebibytes(memory.rssBytes())),
                ofMemory(ranks, memory -> memory.peakVirtualBytes() - memory.virtualBytes()),
                Series.of(ranks, RankSample::readBytes),
                // The first rank often writes for all, and would widen the whole column.
                ranks.isEmpty() ? 0 : ranks.get(0).writtenBytes(),
                Series.of(ranks.stream()
                        .skip(1)
                        .mapToLong(RankSample::writtenBytes)
                        .toArray()),
                Choice.of(ranks, RankSample::cgroup));
    }

    private static Series ofMemory(List<RankSample> ranks, ToLongFunction<RankSample.Memory> figure) {
        return Series.of(ranks, rank -> figure.applyAsLong(rank.memory()));
    }

    /** Keeps the unit of the virtual sizes, which are rounded to MiB. */
    private static long wholeMebibytes(long bytes) {
        return bytes / MIB * MIB;
    }

    private static int firstCpuOf(RankSample rank) {
        CpuSet cpus = rank.cpus();
        return cpus.list().length() > MAX_SHIFTED_LIST
                ? 0
                : Math.max(0, cpus.toBitSet().nextSetBit(0));
    }

    HostReport toReport() {
        HostReport.checkCount(count);
        if (count < 0 || count > 1L + pidGaps.packed().length * Byte.SIZE / Series.LEAST_BITS_IN_FULL) {
            throw new IllegalArgumentException("a report of " + count + " ranks lacks their pids");
        }
        List<RankSample> ranks = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            ranks.add(row(i, i == 0 ? firstPid : (int) (ranks.get(i - 1).pid() + pidGaps.at(i - 1))));
        }
        return new HostReport(host, time, interval, node, ranks);
    }

    private RankSample row(int i, int pid) {
        int first = (int) firstCpu.at(i);
        CpuSet cpus = cpusFromFirst.at(i);
        if (first != 0 && cpus.list().length() > MAX_SHIFTED_LIST) {
            throw new IllegalArgumentException("a long list of CPUs must count from 0, not from " + first);
        }
        long resident = rss.at(i);
        long virtual = wholeMebibytes(resident) + virtualAboveRss.at(i);
        return new RankSample(
                step.at(i),
                (int) rank.at(i),
                pid,
                Instant.ofEpochMilli(startedMillis.at(i)),
                command.at(i),
                (char) state.at(i),
                (int) threads.at(i),
                (int) priority.at(i),
                Duration.ofMillis(cpuMillis.at(i)),
                cpus.shifted(first),
                (int) (first + lastCpuFromFirst.at(i)),
                new RankSample.Memory(
                        resident,
                        resident + peakAboveRss.at(i),
                        resident - pssBelowRss.at(i),
                        virtual,
                        virtual + peakAboveVirtual.at(i)),
                read.at(i),
                i == 0 ? firstWritten : othersWritten.at(i - 1),
                cgroup.at(i));
    }

    /** One of a few values for each rank. */
    record Choice<T>(List<T> values, Series index) {
        static <T> Choice<T> of(List<RankSample> ranks, Function<RankSample, T> figure) {
            Map<T, Integer> places = new LinkedHashMap<>();
            Series index = Series.of(ranks, rank -> places.computeIfAbsent(figure.apply(rank), value -> places.size()));
            return new Choice<>(new ArrayList<>(places.keySet()), index);
        }

        T at(int rank) {
            return values.get(Math.toIntExact(index.at(rank)));
        }
    }
}
