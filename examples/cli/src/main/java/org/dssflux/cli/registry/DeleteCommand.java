package org.dssflux.cli.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Selector;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete keys, or without any the containers, and print the new revision.",
        footer = "  dss registry delete reg.uri nodes -t n1 state")
final class DeleteCommand extends ClientCommand {
    @Parameters(index = "1", paramLabel = "SEGMENT", description = "The segment.")
    String segment = "";

    @Parameters(index = "2..*", paramLabel = "KEY", description = "The keys.")
    List<String> keys = new ArrayList<>();

    @Mixin
    final Address address = new Address();

    @Option(names = "--all", description = "Delete the whole segment.")
    boolean all;

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        if (all != (keys.isEmpty() && address.tokens.isEmpty())) {
            throw Failure.usage("give either tokens (-t) or keys, or --all for the whole segment");
        }
        Selector selector = address.select(segment, keys, Address.Match.AND);
        return registry ->
                terminal.println(String.valueOf(registry.delete(selector).block()));
    }
}
