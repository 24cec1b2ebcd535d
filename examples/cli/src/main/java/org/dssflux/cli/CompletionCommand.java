package org.dssflux.cli;

import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "  source <(dss completion)")
final class CompletionCommand implements Subcommand {
    @Override
    public void run(Terminal terminal) {
        CommandLine dss = Dss.commandLine(terminal);
        lowerWords(dss);
        terminal.println(AutoComplete.bash("dss", dss));
    }

    /** picocli would offer an enum's constants in capitals, and so nothing for a word begun as the help spells it. */
    private static void lowerWords(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        for (OptionSpec option : List.copyOf(spec.options())) {
            if (option.type().isEnum()) {
                List<String> words = Stream.of(option.type().getEnumConstants())
                        .map(constant -> Json.wordOf((Enum<?>) constant))
                        .toList();
                spec.remove(option)
                        .addOption(
                                option.toBuilder().completionCandidates(words).build());
            }
        }
        command.getSubcommands().values().forEach(CompletionCommand::lowerWords);
    }
}
