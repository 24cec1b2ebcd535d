package org.dssflux.transport.proc;

import static org.dssflux.transport.proc.RankSample.mebibytes;

import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;

/** Samples Linux's {@code /proc}. Each call is the first round of a new watch. */
final class ProcSampler implements Sampler {
    final Path root;
    final Clock clock;

    private final ProcReader readers = new ProcReader();
    private final PssMeter pss = new PssMeter(readers);

    ProcSampler(Path root, Clock clock) {
        this.root = Objects.requireNonNull(root, "root");
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    @Override
    public String host() {
        ProcReader reader = readers.sibling();
        return reader.round(new NodeFiles(reader, root)::host);
    }

    @Override
    public NodeStats node() {
        ProcReader reader = readers.sibling();
        HostSample host = reader.round(new NodeFiles(reader, root)::sample);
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
        return once(ProcWatch.Scope.processes((each, arguments) -> each == pid), reader -> withLaunchers(reader, pid))
                .stream()
                .findAny();
    }

    /** Only its ancestors can tell which launcher is the innermost. */
    private Set<Integer> withLaunchers(ProcReader reader, int pid) {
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
        return once(ProcWatch.Scope.processes(selected), reader -> ProcessTable.allPids(root));
    }

    @Override
    public List<ProcessSample> ranksExcept(Filter ignored) {
        return once(ProcWatch.Scope.ranks(ignored, RankFinder.NO_ROOT), reader -> ProcessTable.allPids(root));
    }

    private List<ProcessSample> once(ProcWatch.Scope scope, Function<ProcReader, Set<Integer>> pids) {
        ProcReader reader = readers.sibling();
        ProcWatch.Round round =
                new ProcWatch(reader, pss, root, clock, scope).sample(() -> pids.apply(reader), PssMeter.Share.ALL);
        return round.samples().stream()
                .map(sample -> sample.toProcessSample(round.host(), round.time()))
                .toList();
    }
}
