package org.dssflux.cli;

import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "  source <(dss completion)")
final class CompletionCommand implements Subcommand {
    @Override
    public void run(Terminal terminal) {
        terminal.println(AutoComplete.bash("dss", Dss.commandLine(terminal)));
    }
}
