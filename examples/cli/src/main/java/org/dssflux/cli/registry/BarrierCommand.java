package org.dssflux.cli.registry;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "barrier",
        description = "Wait until SIZE members have arrived, then print each one's name and data. "
                + "Arrivals are reported on stderr. If one member fails, all do.",
        footer = "  dss registry barrier reg.uri start 4 --member n1 address=n1:5000")
final class BarrierCommand extends ClientCommand {
    @Parameters(index = "1", paramLabel = "NAME", description = "The barrier.")
    String name = "";

    @Parameters(index = "2", paramLabel = "SIZE", description = "How many members it has.")
    int size;

    @Parameters(index = "3..*", paramLabel = "KEY=VALUE", description = "What this member gives to all.")
    List<String> data = new ArrayList<>();

    @Option(names = "--member", paramLabel = "NAME", description = "This member's name. Default: a random one.")
    String member = UUID.randomUUID().toString();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait. Default: 300.")
    @Nullable
    Duration timeout;

    @Mixin
    final Assignments assignments = new Assignments();

    @Mixin
    final Listing listing = new Listing();

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        if (size < 1) {
            throw Failure.usage("SIZE must be at least 1, but is " + size);
        }
        Barrier patient = Barrier.of(name, size, member).withData(assignments.parse(data));
        Barrier barrier = timeout == null ? patient : patient.withTimeout(timeout);
        return registry -> {
            List<Arrival> arrivals = new ArrayList<>();
            runToEnd(terminal, registry.join(barrier), arrival -> {
                arrivals.add(arrival);
                terminal.note(arrival.count() + " of " + size + " arrived: " + arrival.member());
            });
            arrivals.forEach(arrival -> terminal.println(listing.line(arrival)));
        };
    }
}
