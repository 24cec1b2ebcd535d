package org.dssflux.cli.orte;

import java.time.Duration;
import org.dssflux.cli.net.OpenMpiOptions;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.transport.Limits;
import org.dssflux.transport.orte.OrteClient;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to talk to Open MPI's own daemons. They have no TLS, and its first bytes could freeze one. */
public final class DaemonOptions {
    @Mixin
    OpenMpiOptions openMpi = new OpenMpiOptions();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait for each answer. Default: 10.")
    Duration timeout = Duration.ofSeconds(10);

    /** Returns a client with these settings. */
    public OrteClient client() {
        return OrteClient.create()
                .ompiVersion(openMpi.version())
                .mode(openMpi.mode())
                .replyTimeout(timeout)
                .limits(Limits.defaults().withHandshakeTimeout(timeout));
    }

    /** Puts a failure into words, with the option that may cure it. */
    public String describe(Throwable failure) {
        return openMpi.describe(failure);
    }
}
