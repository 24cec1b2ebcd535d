package org.dssflux.cli.registry;

import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Dump.Subject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description = "Print the registry's state, as Open MPI's own registry did.",
        footer = "  dss registry dump reg.uri segments nodes")
final class DumpCommand extends ClientCommand {
    /** What lies between a dump's own tabs and line ends. */
    private static final Pattern TEXT = Pattern.compile("[^\t\n]+");

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SUBJECT",
            description =
                    "all (the default), segments, subscriptions, subscription, triggers, trigger, barriers or callbacks.")
    Subject subject = Subject.ALL;

    @Parameters(index = "2", arity = "0..1", paramLabel = "NAME", description = "One segment, subscription or trigger.")
    @Nullable
    String name;

    @Option(
            names = "--slot",
            paramLabel = "N",
            description = "The subscription or trigger in this slot, in place of NAME.")
    @Nullable
    Integer slot;

    @Option(names = "--last", paramLabel = "N", description = "Only the last N subscriptions or triggers.")
    @Nullable
    Integer last;

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        if (subject == Subject.SIZE) {
            throw Failure.usage("size is not a SUBJECT; use 'dss registry size'");
        }
        boolean single = subject == Subject.SUBSCRIPTION || subject == Subject.TRIGGER;
        boolean list = subject == Subject.SUBSCRIPTIONS || subject == Subject.TRIGGERS;
        if (single ? (name == null) == (slot == null) : slot != null) {
            throw Failure.usage("subscription and trigger take either a NAME or --slot; nothing else takes --slot");
        }
        if (name != null && !single && subject != Subject.SEGMENTS) {
            throw Failure.usage("only segments, subscription and trigger take a NAME");
        }
        if (last != null && !list) {
            throw Failure.usage("only subscriptions and triggers take --last");
        }
        int number = slot != null ? slot : last != null ? last : 0;
        if (number < 0) {
            throw Failure.usage("--slot and --last must be at least 0");
        }
        return print(terminal, new Dump(subject, name, number, true));
    }

    static Consumer<RegistryClient> print(Terminal terminal, Dump dump) {
        return registry -> runToEnd(terminal, registry.dump(dump), string -> {
            // The server has escaped its clients' text, but is itself a stranger.
            String safe =
                    TEXT.matcher(string).replaceAll(text -> Matcher.quoteReplacement(Text.printable(text.group())));
            terminal.println(safe.endsWith("\n") ? safe.substring(0, safe.length() - 1) : safe);
        });
    }
}
