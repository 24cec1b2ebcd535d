package org.dssflux.transport.proc;

import java.io.File;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Samples what the JDK knows of processes on any system. */
final class HandleSampler implements Sampler {
    private final Clock clock;
    private final String host = hostName();

    HandleSampler(Clock clock) {
        this.clock = clock;
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return InetAddress.getLoopbackAddress().getHostName();
        }
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public NodeStats node() {
        return new NodeStats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, Timeval.of(clock.instant()), List.of(), List.of());
    }

    @Override
    public Optional<ProcessSample> process(int pid) {
        return ProcessHandle.of(pid).map(this::sample);
    }

    @Override
    public List<ProcessSample> processes(Filter selected) {
        return ProcessHandle.allProcesses()
                .filter(process -> selected.matches((int) process.pid(), arguments(process.info())))
                .sorted(Comparator.comparingLong(ProcessHandle::pid))
                .map(this::sample)
                .toList();
    }

    @Override
    public List<ProcessSample> ranksExcept(Filter ignored) {
        throw new DssException("MPI ranks are found through Linux's /proc, which this system lacks");
    }

    private static List<String> arguments(ProcessHandle.Info info) {
        return Stream.concat(info.command().stream(), info.arguments().stream().flatMap(Stream::of))
                .toList();
    }

    private ProcessSample sample(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        ProcessStats stats = new ProcessStats(
                StatNames.fitted(StatNames.withoutDomain(host)),
                ProcessSample.NO_RANK,
                (int) process.pid(),
                StatNames.fitted(new File(info.command().orElse("")).getName()),
                '?',
                Timeval.of(info.totalCpuDuration().orElse(Duration.ZERO)),
                0,
                (short) 0,
                0,
                0,
                0,
                0,
                (short) 0,
                Timeval.of(clock.instant()));
        return new ProcessSample(stats, "", "", info.user().orElse(""), host);
    }
}
