package org.dssflux.cli.net;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.KeyFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code dss keygen}. */
@Command(
        name = "keygen",
        description = "Write a key file, which gives mutual TLS among all servers and clients that take it as --key.",
        footer = {"  dss keygen ~/dss.key", "  dss collect --host 0.0.0.0 --key ~/dss.key --uri-file ~/collector.uri"})
public final class KeygenCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file to create, which only you can read. It must not exist.")
    Path file = Path.of("");

    @Option(
            names = "--after",
            paramLabel = "OLD",
            description =
                    "Make the successor of this key file. Holders of the two accept each other, so hosts can change over one at a time.")
    @Nullable
    Path predecessor;

    @Override
    public void run(Terminal terminal) {
        if (file.toString().equals("-")) {
            throw Failure.usage("a key is never printed; name a file");
        }
        try {
            if (predecessor == null) {
                KeyFile.generate(file);
            } else {
                KeyFile.generateSuccessor(predecessor, file);
            }
        } catch (FileAlreadyExistsException e) {
            throw new Failure(file + " exists, and is left as it is; remove it, or give another name", e);
        } catch (IOException e) {
            throw new Failure("cannot write a key: " + Failure.describe(e), e);
        }
        terminal.note("wrote " + file
                + (predecessor == null
                        ? "; give it as --key to each server and client, and to nobody else"
                        : "; move it over the old file on each host, where running commands will read it"));
    }
}
