package org.dssflux.cli;

import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Sees to it that each argument is taken as it was typed, or refused. */
final class Arguments {
    private static final Set<String> NOT_FREE_TEXT = Set.of("URI", "FILE", "PATH", "EXPR");

    private Arguments() {}

    /** Turns off what would rewrite an argument. */
    static CommandLine asTyped(CommandLine line) {
        return line.setExpandAtFiles(false)
                .setTrimQuotes(false)
                .setPosixClusteredShortOptionsAllowed(false)
                // Only so that --token=--json works: check refuses the same without the equals sign.
                .setAllowOptionsAsOptionParameters(true);
    }

    /** Refuses what picocli has accepted, though it may have been meant as something else. */
    static void check(ParseResult parsed) {
        List<String> typed = parsed.originalArgs();
        List<CommandLine> commands = parsed.asCommandLineList();
        CommandLine chosen = commands.get(commands.size() - 1);
        for (CommandLine command : commands) {
            for (OptionSpec option : command.getParseResult().matchedOptions()) {
                // The names of the subcommands and this option make as many words as there are commands.
                boolean crowded = option.usageHelp()
                        ? typed.size() > commands.size() && helpMayBeAValue(chosen, typed)
                        : option.versionHelp() && typed.size() > 1;
                if (crowded) {
                    throw new ParameterException(
                            chosen,
                            String.join(" or ", option.names())
                                    + " takes no other arguments; if it is a value, put -- before it");
                }
                checkValues(command, option, typed);
            }
        }
    }

    /** Free text may be anything, while a file or URI may be called -h but hardly --help. */
    private static boolean helpMayBeAValue(CommandLine command, List<String> typed) {
        return command.getCommandSpec().positionalParameters().stream()
                .anyMatch(parameter -> typed.contains("-h") || !NOT_FREE_TEXT.contains(parameter.paramLabel()));
    }

    private static void checkValues(CommandLine command, OptionSpec option, List<String> typed) {
        String name = option.longestName();
        // picocli would read --hidden= as false.
        if (option.arity().max() == 0
                && typed.stream().takeWhile(word -> !word.equals("--")).anyMatch((name + "=")::equals)) {
            throw new ParameterException(command, name + " takes no value; leave out the equals sign");
        }
        for (String value : option.originalStringValues()) {
            boolean isOption = command.getCommandSpec().optionsMap().containsKey(value.split("=", 2)[0]);
            if (isOption && typed.stream().noneMatch(word -> word.endsWith("=" + value))) {
                throw new ParameterException(
                        command,
                        name + " needs a value, but the option " + value + " follows; if that is the value, write "
                                + name + "=" + value);
            }
        }
    }
}
