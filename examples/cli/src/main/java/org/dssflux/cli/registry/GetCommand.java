package org.dssflux.cli.registry;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Seconds;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Command(
        name = "get",
        description = "Print entries: revision, segment, tokens, key and value, between tabs. "
                + "Exits with 1 if keys are named and none is found.",
        footer = "  dss registry get reg.uri nodes -t rack1 state")
final class GetCommand extends ClientCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SEGMENT",
            description = "The segment. Default: each in turn.")
    @Nullable
    String segment;

    @Parameters(index = "2..*", paramLabel = "KEY", description = "The keys. Default: all.")
    List<String> keys = new ArrayList<>();

    @Mixin
    final Address address = new Address();

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description = "Only containers with this entry; repeat for more.")
    List<String> where = new ArrayList<>();

    @Mixin
    final Assignments assignments = new Assignments();

    @Option(
            names = "--wait",
            paramLabel = "SECONDS|forever",
            converter = Seconds.OrForever.class,
            description = "Wait this long for an entry to appear, and print only the newest.")
    @Nullable
    Duration patience;

    @Mixin
    final Listing listing = new Listing();

    @Mixin
    final Reveal reveal = new Reveal();

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        KeyValue[] conditions = assignments.parse(where);
        if (patience != null && (segment == null || !where.isEmpty())) {
            throw Failure.usage("--wait needs a SEGMENT, and cannot be combined with --where");
        }
        return registry -> {
            Set<String> missing = new LinkedHashSet<>(keys);
            runToEnd(terminal, read(registry, conditions), container -> {
                container.entries().forEach(entry -> missing.remove(entry.key()));
                container
                        .entries()
                        .forEach(entry -> terminal.println(listing.line(container, entry, reveal.shows(entry, keys))));
            });
            String notFound = "no matching container of " + segment + " has the key " + String.join(" or ", missing);
            if (!keys.isEmpty() && missing.containsAll(keys)) {
                throw new Failure(notFound);
            }
            // A wait is for any one of the keys.
            if (!missing.isEmpty() && patience == null) {
                terminal.note("dss registry get: " + notFound);
            }
        };
    }

    private Flux<Container> read(RegistryClient registry, KeyValue[] conditions) {
        Flux<Selector> selectors = (segment == null ? registry.index() : Flux.just(segment))
                .map(name -> address.select(name, keys, Address.Match.AND));
        Duration limit = patience;
        if (limit == null) {
            return selectors
                    .concatMap(selector -> registry.get(selector, conditions))
                    .concatMapIterable(Snapshot::containers);
        }
        return selectors
                .concatMap(registry::await)
                .map(Change::container)
                .switchIfEmpty(
                        Mono.error(() -> new Failure("the registry has ended the wait before an entry appeared")))
                .timeout(
                        limit,
                        Mono.error(() -> new Failure("no such entry appeared within " + limit.toMillis() + " ms")));
    }
}
