package org.dssflux.cli.relay;

import java.io.IOException;
import org.dssflux.cli.lines.SchemaOptions;
import org.dssflux.cli.net.ServerOptions;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dss listen}. */
@Command(
        name = "listen",
        description = "Print the message line of each message that peers send.",
        footer = "  dss listen --uri-file here.uri --types int32 --count 1")
public final class ListenCommand implements Subcommand {
    @Mixin
    SchemaOptions schemaOptions = new SchemaOptions();

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Whole.Positive.class,
            description = "Exit after N messages in all.")
    long count = Long.MAX_VALUE;

    @Mixin
    ServerOptions server = new ServerOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        try (Printer printer = new Printer(terminal, schemaOptions.schema(), count)) {
            OobServer.Builder handlers =
                    OobServer.create().handlerScheduler(printer.scheduler()).onStream(Topic.frames(), printer::print);
            server.serve(terminal, handlers, uri -> printer.done());
        }
    }
}
