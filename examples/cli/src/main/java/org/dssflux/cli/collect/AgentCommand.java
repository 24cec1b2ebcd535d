package org.dssflux.cli.collect;

import java.time.Duration;
import org.dssflux.cli.net.Remote;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.transport.proc.Sampler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dss agent}. */
@Command(
        name = "agent",
        description = {
            "Sample this host and its MPI ranks, and stream the samples to 'dss collect'.",
            "It reads /proc and sends nothing to any job. It outlives a restart of its collector, and samples less"
                    + " often while the collector is slow."
        },
        footer = {
            "  mpirun --map-by ppr:1:node --bind-to none dss agent collector.uri --key dss.key",
            "  srun --overlap --ntasks-per-node=1 dss agent collector.uri --key dss.key"
        })
public final class AgentCommand implements Subcommand {
    @Mixin
    Selection selection = new Selection();

    @Option(
            names = "--interval",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "The pause between one report and the next. Default: 2.")
    Duration interval = Duration.ofSeconds(2);

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Whole.Positive.class,
            description = "Exit once N reports are confirmed.")
    long count = Agent.ENDLESS;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS|forever",
            converter = Seconds.OrForever.class,
            description = "How long to try for the first contact. Later ones have no limit. Default: 10.")
    Duration firstContact = Duration.ofSeconds(10);

    @Mixin
    Remote collector = new Remote();

    @Override
    public void run(Terminal terminal) {
        Sampler sampler = Sampler.local();
        selection.check(sampler);
        // The launcher merges the output of all hosts.
        String prefix = "dss agent on " + sampler.host() + ": ";
        new Agent(
                        collector.connect(),
                        () -> selection.sample(sampler),
                        terminal.stopRequested(),
                        note -> terminal.note(prefix + note))
                .run(interval, count, firstContact);
    }
}
