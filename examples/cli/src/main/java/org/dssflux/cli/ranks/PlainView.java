package org.dssflux.cli.ranks;

import java.time.Duration;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.value.Text;
import reactor.core.publisher.Mono;

/** Prints tables one after another, for a pipe or a file. */
final class PlainView implements View {
    private final Terminal terminal;
    private final SortOrder order;
    private final Mono<Boolean> stop;
    private boolean first = true;

    PlainView(Terminal terminal, SortOrder order) {
        this.terminal = terminal;
        this.order = order;
        this.stop = terminal.stopRequested();
    }

    @Override
    public void show(RankSnapshot snapshot) {
        terminal.println((first ? "" : "\n") + Text.printable(snapshot.heading()));
        first = false;
        if (!snapshot.rows().isEmpty()) {
            RankTable table = RankTable.of(
                    snapshot.rows().stream().sorted(order.comparator()).toList());
            terminal.println(String.join("\n", table.titles(), String.join("\n", table.body()), table.totals()));
        }
    }

    @Override
    public void note(String line) {
        terminal.note(line);
    }

    @Override
    public boolean pause(Duration duration) {
        return stop.take(duration).blockOptional().isEmpty();
    }

    @Override
    public void close() {}
}
