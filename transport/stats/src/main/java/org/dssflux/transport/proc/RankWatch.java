package org.dssflux.transport.proc;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes one report after another of this host. */
public final class RankWatch implements AutoCloseable {
    private final Sampler sampler = Sampler.local();
    private final Function<Sampler, List<ProcessSample>> selection;

    private RankWatch(Function<Sampler, List<ProcessSample>> selection) {
        this.selection = selection;
    }

    /** Watches the ranks, as {@link Sampler#ranksExcept} finds them. */
    public static RankWatch ofRanks(Sampler.Filter ignored) {
        return new RankWatch(sampler -> sampler.ranksExcept(ignored));
    }

    /** Watches each selected process, without its descendants. */
    public static RankWatch ofProcesses(Sampler.Filter selected) {
        return new RankWatch(sampler -> sampler.processes(selected));
    }

    /** Watches the ranks below a process, or while there are none the process itself. */
    public static RankWatch ofDescendants(int pid, Sampler.Filter ignored) {
        return new RankWatch(sampler -> {
            Set<Long> below = ProcessHandle.of(pid).stream()
                    .flatMap(ProcessHandle::descendants)
                    .map(ProcessHandle::pid)
                    .collect(Collectors.toSet());
            List<ProcessSample> ranks = sampler.ranksExcept(ignored).stream()
                    .filter(rank -> below.contains((long) rank.stats().pid()))
                    .toList();
            return ranks.isEmpty() ? sampler.process(pid).stream().toList() : ranks;
        });
    }

    /** Samples the host, and blocks while it does. The interval says when the next report is due. */
    public HostReport report(Duration interval) {
        HostReport report = new PstatReport(sampler.host(), sampler.node(), selection.apply(sampler)).toHostReport();
        List<RankSample> ranks =
                report.ranks().stream().map(RankSample::rounded).toList();
        return new HostReport(report.host(), report.time(), interval, report.node(), ranks);
    }

    @Override
    public void close() {}
}
