package org.dssflux.cli.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Command(
        name = "watch",
        description = "Print the entries that exist, then each one added, changed or deleted: that word, "
                + "then the columns of get.",
        footer = "  dss registry watch reg.uri nodes state")
final class WatchCommand extends ClientCommand {
    @Parameters(index = "1", paramLabel = "SEGMENT", description = "The segment, which need not exist yet.")
    String segment = "";

    @Parameters(index = "2..*", paramLabel = "KEY", description = "The keys. Default: all.")
    List<String> keys = new ArrayList<>();

    @Mixin
    final Address address = new Address();

    @Option(
            names = "--after",
            paramLabel = "REVISION",
            converter = Whole.NotNegative.class,
            description = "Print only the changes after this revision.")
    @Nullable
    Long after;

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Whole.Positive.class,
            description = "Exit after this many lines.")
    long count = Long.MAX_VALUE;

    @Mixin
    final Listing listing = new Listing();

    @Mixin
    final Reveal reveal = new Reveal();

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        Selector selector = address.select(segment, keys, Address.Match.AND);
        return registry -> {
            Flux<Change> changes = after == null ? registry.watch(selector) : registry.watch(selector, after);
            forEach(
                    terminal,
                    changes.concatWith(Mono.error(() -> new Failure("the registry has ended the watch")))
                            .take(count),
                    change -> terminal.println(listing.line(change, reveal.shows(change.entry(), keys))));
        };
    }
}
