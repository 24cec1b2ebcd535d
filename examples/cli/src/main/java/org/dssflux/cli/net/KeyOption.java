package org.dssflux.cli.net;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --key}. */
public final class KeyOption {
    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "A file from 'dss keygen': mutual TLS among all who hold it. Open MPI itself cannot use one.")
    @Nullable
    Path file;

    /** Returns the key file, if one was given. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }
}
