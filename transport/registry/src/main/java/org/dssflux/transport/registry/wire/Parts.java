package org.dssflux.transport.registry.wire;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.Notification.Block;
import org.dssflux.transport.registry.model.Snapshot;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;

/** Takes results apart for the wire, as far as there is demand, and puts them together again. */
public final class Parts {
    private final List<Entry> entries = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();

    private Parts() {}

    /** Takes one message at a time, so that a slow client's backlog stays in the queue that bounds it. */
    public static Flux<Part> of(Flux<Notification> messages) {
        return messages.concatMap(Parts::of, 0);
    }

    /** A snapshot travels as a message of one block. */
    public static Flux<Part> of(Snapshot snapshot) {
        return of(
                snapshot.revision(),
                snapshot.containers().stream()
                        .map(container -> new Change(Change.Kind.EXISTING, snapshot.revision(), container))
                        .toList());
    }

    /** So does a single change. */
    public static Flux<Part> of(Change change) {
        return of(change.revision(), List.of(change));
    }

    private static Flux<Part> of(long revision, List<Change> changes) {
        List<Block> one = List.of(new Block(null, null, changes));
        return of(new Notification(Notification.Kind.SUBSCRIPTION, revision, null, null, one));
    }

    private static Flux<Part> of(Notification message) {
        return Flux.fromIterable(message.blocks())
                .concatMap(block -> Flux.fromIterable(block.changes())
                        .concatMapIterable(Parts::split)
                        .concatWithValues(new Part.OfBlock(block.id(), block.name())))
                .concatWithValues(new Part.OfMessage(message.kind(), message.revision(), message.id(), message.name()));
    }

    private static List<Part> split(Change change) {
        Container where = change.container();
        List<Part> parts = new ArrayList<>(where.entries().size() + 1);
        where.entries().forEach(entry -> parts.add(new Part.OfEntry(entry)));
        parts.add(new Part.OfChange(change.kind(), change.revision(), where.segment(), where.tokens(), where.modes()));
        return parts;
    }

    /** Reassembles messages. */
    public static Flux<Notification> toMessages(Flux<Part> parts) {
        return Flux.defer(() -> parts.handle(new Parts()::add));
    }

    /** Reassembles a snapshot. */
    public static Mono<Snapshot> toSnapshot(Flux<Part> parts) {
        return toMessages(parts)
                .single()
                .map(message -> new Snapshot(
                        message.revision(),
                        message.blocks().stream()
                                .flatMap(block -> block.changes().stream())
                                .map(Change::container)
                                .toList()));
    }

    /** Reassembles a single change, if one came. */
    public static Mono<Change> toChange(Flux<Part> parts) {
        return toMessages(parts).concatMapIterable(Notification::changes).singleOrEmpty();
    }

    private void add(Part part, SynchronousSink<Notification> whole) {
        if (part instanceof Part.OfEntry entry) {
            entries.add(entry.entry());
        } else if (part instanceof Part.OfChange end) {
            Container where = new Container(end.segment(), end.tokens(), take(entries), end.modes());
            changes.add(new Change(end.kind(), end.revision(), where));
        } else if (part instanceof Part.OfBlock end) {
            blocks.add(new Block(end.id(), end.name(), take(changes)));
        } else if (part instanceof Part.OfMessage end) {
            whole.next(new Notification(end.kind(), end.revision(), end.id(), end.name(), take(blocks)));
        }
    }

    private static <T> List<T> take(List<T> gathered) {
        List<T> taken = List.copyOf(gathered);
        gathered.clear();
        return taken;
    }
}
