package org.dssflux.cli.registry;

import java.time.Duration;
import org.dssflux.cli.net.ServerOptions;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.registry.RegistryServer;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.names.NameServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a registry, and the name service on it. */
@Command(
        name = "serve",
        description = "Run a registry and a stand-in for ompi-server, in memory, until SIGINT or SIGTERM.",
        footer = {"  dss serve --uri-file reg.uri", "  mpirun --ompi-server file:reg.uri ./ocean"})
public final class ServeCommand implements Subcommand {
    @Mixin
    final ServerOptions server = new ServerOptions();

    @Option(
            names = "--session-timeout",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description =
                    "How long a client's session, and so its ephemeral entries, outlive its connection. Default: 30.")
    Duration sessionTimeout = Limits.defaults().resumeTimeout();

    @Option(names = "--max-bytes", paramLabel = "N", description = "The quota on stored bytes. Default: half the heap.")
    long storedBytes = RegistryLimits.defaults().maxStoredBytes();

    @Option(
            names = "--max-subscriptions",
            paramLabel = "N",
            description = "The quota on watches, subscriptions and triggers. Default: ${DEFAULT-VALUE}.")
    int subscriptions = RegistryLimits.defaults().maxSubscriptions();

    @Option(
            names = "--max-waiters",
            paramLabel = "N",
            description = "How many may wait for a key or at a barrier. Default: ${DEFAULT-VALUE}.")
    int waiters = RegistryLimits.defaults().maxWaiters();

    @Option(
            names = "--max-queue-bytes",
            paramLabel = "N",
            description = "How far a subscriber may fall behind. Default: ${DEFAULT-VALUE}.")
    long queueBytes = RegistryLimits.defaults().maxQueuedBytes();

    @Option(
            names = "--history-bytes",
            paramLabel = "N",
            description = "How much of the latest changes to keep for watch --after. Default: ${DEFAULT-VALUE}.")
    long historyBytes = RegistryLimits.defaults().maxHistoryBytes();

    @Option(names = "--verbose", description = "Log each request to the name service on stderr.")
    boolean verbose;

    ServeCommand() {}

    @Override
    public void run(Terminal terminal) {
        RegistryStore store = RegistryStore.create(limits());
        OobServer.Builder transport =
                OobServer.create().limits(Limits.defaults().withResumeTimeout(sessionTimeout));
        OobServer.Builder names = NameServer.serve(store, transport, verbose ? terminal::note : line -> {});
        server.serve(terminal, RegistryServer.serve(store, names));
    }

    private RegistryLimits limits() {
        try {
            return RegistryLimits.defaults()
                    .withMaxStoredBytes(storedBytes)
                    .withMaxSubscriptions(subscriptions)
                    .withMaxWaiters(waiters)
                    .withMaxQueuedBytes(queueBytes)
                    .withMaxHistoryBytes(historyBytes);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(Failure.describe(e));
        }
    }
}
