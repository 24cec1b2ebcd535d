package org.dssflux.transport.proc;

import static org.dssflux.transport.proc.RankSample.mebibytes;

import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;

/** Samples Linux's {@code /proc}. Each call is the first round of a new watch. */
final class ProcSampler implements Sampler {
    final Path root;
    final Clock clock;

    private final ProcReader reader = new ProcReader();
    private final PssMeter pss = new PssMeter(reader);
    private final NodeFiles node;

    ProcSampler(Path root, Clock clock) {
        this.root = Objects.requireNonNull(root, "root");
        this.clock = Objects.requireNonNull(clock, "clock");
        this.node = new NodeFiles(reader, root);
    }

    @Override
    public String host() {
        return reader.round(node::host);
    }

    @Override
    public NodeStats node() {
        HostSample host = reader.round(node::sample);
        HostSample.Memory memory = host.memory();
        return new NodeStats(
                host.load1(),
                host.load5(),
                host.load15(),
                mebibytes(memory.totalBytes()),
                mebibytes(memory.freeBytes()),
                mebibytes(memory.buffersBytes()),
                mebibytes(memory.cachedBytes()),
                mebibytes(memory.swapCachedBytes()),
                mebibytes(memory.swapTotalBytes()),
                mebibytes(memory.swapFreeBytes()),
                mebibytes(memory.mappedBytes()),
                Timeval.of(clock.instant()),
                host.disks(),
                host.interfaces());
    }

    @Override
    public Optional<ProcessSample> process(int pid) {
        return once(ProcWatch.Scope.processes((each, arguments) -> each == pid), () -> withLaunchers(pid)).stream()
                .findAny();
    }

    /** Only its ancestors can tell which launcher is the innermost. */
    private Set<Integer> withLaunchers(int pid) {
        Set<Integer> pids = new HashSet<>();
        Optional<KnownProcess> next = KnownProcess.find(reader, root, pid);
        while (next.isPresent() && pids.add(next.get().pid)) {
            next = next.filter(process -> process.variables()
                            .filter(variables -> !variables.claims().isEmpty())
                            .isPresent())
                    .flatMap(process -> KnownProcess.find(reader, root, process.task.parent()));
        }
        return pids;
    }

    @Override
    public List<ProcessSample> processes(Filter selected) {
        return once(ProcWatch.Scope.processes(selected), () -> ProcessTable.allPids(root));
    }

    @Override
    public List<ProcessSample> ranksExcept(Filter ignored) {
        return once(ProcWatch.Scope.ranks(ignored, RankFinder.NO_ROOT), () -> ProcessTable.allPids(root));
    }

    private synchronized List<ProcessSample> once(ProcWatch.Scope scope, Supplier<Set<Integer>> pids) {
        ProcWatch.Round round = new ProcWatch(reader, pss, root, clock, scope).sample(pids, PssMeter.Share.ALL);
        return round.samples().stream()
                .map(sample -> sample.toProcessSample(round.host(), round.time()))
                .toList();
    }
}
