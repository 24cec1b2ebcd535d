package org.dssflux.cli.registry;

import java.util.function.Consumer;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Dump.Subject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "size",
        description = "Print how many bytes of names and values are stored.",
        footer = "  dss registry size reg.uri nodes")
final class SizeCommand extends ClientCommand {
    @Parameters(index = "1", arity = "0..1", paramLabel = "SEGMENT", description = "The segment. Default: all.")
    @Nullable
    String segment;

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        return DumpCommand.print(terminal, new Dump(Subject.SIZE, segment, 0, true));
    }
}
