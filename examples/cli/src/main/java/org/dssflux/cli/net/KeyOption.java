package org.dssflux.cli.net;

import java.nio.file.Path;
import java.util.Optional;
import org.dssflux.transport.PeerException;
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

    /** Returns words to append to a failure that a wrong or missing key may have caused, or else none. */
    public String hint(Throwable failure) {
        if (!(failure instanceof PeerException known)) {
            return "";
        }
        return switch (known.reason()) {
            case TLS -> "; both ends need the same key file";
            case CLOSED, RESET -> "; a dss server admits only its own user, or those who give its --key";
            default -> "";
        };
    }

    /** Returns the key file, if one was given. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }
}
