package org.dssflux.transport.proc;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.DssException;

/**
 * Makes one report after another of this host. Once it has seen a process it follows it by pid and start time, whatever
 * becomes of its name, environment, parent or threads.
 *
 * <p>A report blocks, so keep it off event loops. A file of {@code /proc} that hangs delays one report by less than a
 * second, and its figures then stay as they were. Filters are called on another thread. Thread-safe.
 */
public final class RankWatch implements AutoCloseable {
    private final ProcReader reader = new ProcReader();
    private final Function<PssMeter.Share, HostReport> source;

    RankWatch(Sampler sampler, ProcWatch.Scope scope) {
        if (sampler instanceof ProcSampler proc) {
            ProcWatch watch = new ProcWatch(reader, new PssMeter(reader), proc.root, proc.clock, scope);
            source = share -> {
                ProcWatch.Round round = watch.sample(() -> ProcessTable.allPids(proc.root), share);
                return new HostReport(round.host(), round.time(), Duration.ZERO, watch.node(), round.samples());
            };
        } else {
            source = share ->
                    new PstatReport(sampler.host(), sampler.node(), withoutProc(sampler, scope)).toHostReport();
        }
    }

    private static List<ProcessSample> withoutProc(Sampler sampler, ProcWatch.Scope scope) {
        Sampler.Filter selected = scope.selected();
        if (selected != null) {
            return sampler.processes(selected);
        }
        return scope.root() == RankFinder.NO_ROOT
                ? sampler.ranks()
                : sampler.process(scope.root()).stream().toList();
    }

    /** Watches the ranks, as {@link Sampler#ranksExcept} finds them. */
    public static RankWatch ofRanks(Sampler.Filter ignored) {
        return new RankWatch(Sampler.local(), ProcWatch.Scope.ranks(ignored, RankFinder.NO_ROOT));
    }

    /** Watches each selected process, without its descendants. One that was passed over is offered again now and then. */
    public static RankWatch ofProcesses(Sampler.Filter selected) {
        return new RankWatch(Sampler.local(), ProcWatch.Scope.processes(selected));
    }

    /**
     * Watches the ranks below a process. The process and its other descendants are reported together, without a rank's
     * number and as the job {@code host:pid}, unless they do no more than start a launcher.
     */
    public static RankWatch ofDescendants(int pid, Sampler.Filter ignored) {
        return new RankWatch(Sampler.local(), ProcWatch.Scope.ranks(ignored, pid));
    }

    /**
     * Samples the host for a recording: sizes are {@linkplain RankSample#rounded rounded}, and PSS gets 0.1% of the time.
     *
     * @param interval when the next report is due
     * @throws DssException if the host's own figures cannot be read, or ranks are wanted and there is no {@code /proc}
     */
    public synchronized HostReport report(Duration interval) {
        HostReport report = source.apply(PssMeter.Share.SERVICE);
        List<RankSample> rounded =
                report.ranks().stream().map(RankSample::rounded).toList();
        return new HostReport(report.host(), report.time(), interval, report.node(), rounded);
    }

    /** Samples the host for someone who is looking on: sizes are exact, PSS gets 5% of the time, and no interval is named. */
    public synchronized HostReport exactReport() {
        return source.apply(PssMeter.Share.DISPLAY);
    }

    /** Ends its threads, but for any that is stuck in the kernel. */
    @Override
    public void close() {
        reader.close();
    }
}
