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

/** Puts results together from their parts. */
public final class Parts {
    private final List<Entry> entries = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();
    private long newestRevision;

    private Parts() {}

    /** Takes a single change apart. It travels as a message of one block. */
    public static Flux<Part> of(Change change) {
        Container where = change.container();
        return Flux.fromIterable(where.entries())
                .<Part>map(Part.OfEntry::new)
                .concatWithValues(
                        new Part.OfChange(
                                change.kind(), change.revision(), where.segment(), where.tokens(), where.modes()),
                        new Part.OfBlock(null, null),
                        new Part.OfMessage(Notification.Kind.SUBSCRIPTION, change.revision(), null, null));
    }

    /** Gives a change for each entry as soon as its container has come, and so never holds a whole message. */
    public static Flux<Change> toChanges(Flux<Part> parts) {
        return Flux.defer(() -> {
            List<Entry> entries = new ArrayList<>();
            return parts.<Iterable<Change>>handle((part, changes) -> {
                        if (part instanceof Part.OfEntry entry) {
                            entries.add(entry.entry());
                        } else if (part instanceof Part.OfChange end) {
                            List<Entry> taken = take(entries);
                            changes.next(() -> taken.stream()
                                    .map(entry -> end.with(List.of(entry)))
                                    .iterator());
                        }
                    })
                    .concatMapIterable(changes -> changes, 1);
        });
    }

    /** Gives the newest entry of the first message that has any, and keeps no other on the way. */
    public static Mono<Change> toNewest(Flux<Part> parts) {
        return Flux.defer(() -> parts.handle(new Parts()::addIfNewest)).next();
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
            changes.add(end.with(take(entries)));
        } else if (part instanceof Part.OfBlock end) {
            blocks.add(new Block(end.id(), end.name(), take(changes)));
        } else if (part instanceof Part.OfMessage end) {
            whole.next(new Notification(end.kind(), end.revision(), end.id(), end.name(), take(blocks)));
        }
    }

    private void addIfNewest(Part part, SynchronousSink<Change> newest) {
        if (part instanceof Part.OfEntry next && next.entry().revision() > newestRevision) {
            newestRevision = next.entry().revision();
            entries.clear();
            entries.add(next.entry());
        } else if (part instanceof Part.OfChange end && !entries.isEmpty()) {
            changes.clear();
            changes.add(end.with(take(entries)));
        } else if (part instanceof Part.OfMessage && !changes.isEmpty()) {
            newest.next(changes.get(0));
        }
    }

    private static <T> List<T> take(List<T> gathered) {
        List<T> taken = List.copyOf(gathered);
        gathered.clear();
        return taken;
    }
}
