package org.dssflux.cli.orte;

import java.time.Duration;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.orte.OrteException;
import picocli.CommandLine.Option;

/** How to talk to Open MPI's own daemons. They have no TLS, and its first bytes could freeze one. */
public final class DaemonOptions {
    @Option(
            names = "--ompi-version",
            paramLabel = "VERSION",
            description = "The handshake string: 4.0.0 for all of Open MPI 4 (the default), or a 3.x release's number.")
    String ompiVersion = "4.0.0";

    @Option(
            names = "--mode",
            paramLabel = "plain|described",
            description = "How to pack. Default: plain. A debug build's daemons need described.")
    Mode mode = Mode.PLAIN;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait for each answer. Default: 10.")
    Duration timeout = Duration.ofSeconds(10);

    /** Returns a client with these settings. */
    public OrteClient client() {
        try {
            return OrteClient.create()
                    .ompiVersion(ompiVersion.strip())
                    .mode(mode)
                    .replyTimeout(timeout)
                    .limits(Limits.defaults().withHandshakeTimeout(timeout));
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--ompi-version: " + e.getMessage());
        }
    }

    /** Puts a failure into words, with the option that may cure it. */
    public String describe(Throwable failure) {
        String message = Failure.describe(failure);
        if (failure instanceof OrteException known && known.kind() == OrteException.Kind.SILENT) {
            return message + "; try --mode " + (mode == Mode.PLAIN ? "described" : "plain");
        }
        if (failure instanceof PeerException known && known.reason() == PeerException.Reason.WRONG_VERSION) {
            return message + "; set it with --ompi-version";
        }
        return message;
    }
}
