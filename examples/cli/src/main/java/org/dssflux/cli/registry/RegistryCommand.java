package org.dssflux.cli.registry;

import picocli.CommandLine.Command;

/** The subcommands that talk to a registry. */
@Command(
        name = "registry",
        description = "Share facts, watch them and meet at barriers, through a dss serve.",
        footer = {"  dss registry put reg.uri nodes -t n1 state=up", "  dss registry get reg.uri nodes"},
        subcommands = {
            PutCommand.class,
            GetCommand.class,
            DeleteCommand.class,
            WatchCommand.class,
            BarrierCommand.class,
            DumpCommand.class,
            SizeCommand.class
        })
public final class RegistryCommand {
    RegistryCommand() {}
}
