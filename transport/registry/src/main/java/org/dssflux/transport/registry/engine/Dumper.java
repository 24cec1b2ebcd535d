package org.dssflux.transport.registry.engine;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** One dump of the registry's state. It pins the present, and reads the rest only as the dump is read. */
final class Dumper {
    private final Store store;
    private final Interests interests;
    private final Barriers barriers;
    private final Dump request;
    private final UnaryOperator<String> escape;
    private final Timeline.Pin pin;
    private final InterestText interestText;

    Dumper(Store store, Interests interests, Barriers barriers, Dump request) {
        this.store = store;
        this.interests = interests;
        this.barriers = barriers;
        this.request = request;
        this.escape = request.escaped() ? Text::printable : UnaryOperator.identity();
        String name = request.name();
        this.pin = request.subject() == Dump.Subject.SEGMENTS && name != null
                ? store.existing(name).timeline.pin()
                : store.timeline.pin();
        this.interestText = new InterestText(pin, escape);
    }

    Parcel<DumpLine> run() {
        String name = request.name();
        Supplier<Walk<DumpLine>> lines = switch (request.subject()) {
            case ALL -> this::all;
            case SEGMENTS -> name == null ? this::segments : of(store.existing(name), this::segment);
            case SIZE -> of(name == null ? store.size : store.existing(name).size, this::size);
            case TRIGGERS -> () -> triggers(request.number());
            case TRIGGER -> of(chosen(interests.triggers, "trigger"), interestText::trigger);
            case SUBSCRIPTIONS -> () -> subscriptions(request.number());
            case SUBSCRIPTION -> of(chosen(interests.subscriptions, "subscription"), interestText::subscription);
            case CALLBACKS -> Dumper::callbacks;
            case BARRIERS -> this::barriers;
        };
        return new Parcel<>(Weights.ITEM + Names.size(name), List.of(pin), 0, lines);
    }

    private static <T> Supplier<Walk<DumpLine>> of(T subject, Function<T, Walk<DumpLine>> lines) {
        return () -> lines.apply(subject);
    }

    static Walk<DumpLine> lines(DumpLine... lines) {
        return Walk.over(List.of(lines));
    }

    /** Gives the lines for each index below a count. */
    static Walk<DumpLine> numbered(int count, IntFunction<Walk<DumpLine>> lines) {
        return Walk.over(IntStream.range(0, count).iterator()).flatMap(lines::apply);
    }

    private Walk<DumpLine> all() {
        return Walk.concat(List.of(
                lines(() -> "\n\n\nDUMP OF GENERAL PURPOSE REGISTRY"),
                triggers(0),
                subscriptions(0),
                callbacks(),
                segments(),
                barriers.rounds.treeAt(pin).size() == 0 ? Walk.empty() : barriers()));
    }

    private <T extends Interest> T chosen(Table<T> table, String what) {
        String name = request.name();
        T found = name == null ? table.slots.tree().get(request.number()) : table.named(name);
        if (found == null) {
            throw new RegistryException(
                    Reason.NOT_FOUND,
                    "there is no " + what + " " + (name == null ? "in slot " + request.number() : Names.quote(name)));
        }
        return found;
    }

    private Walk<DumpLine> size(long size) {
        String name = request.name();
        return lines(() -> (name == null ? "Total registry size: " : "Size of segment " + escape.apply(name) + ": ")
                + size + " bytes");
    }

    private Walk<DumpLine> triggers(int last) {
        return list("\nDUMP OF GPR TRIGGERS\n", "triggers", interests.triggers.slots, last, interestText::trigger);
    }

    private Walk<DumpLine> subscriptions(int last) {
        return list(
                "\nDUMP OF GPR SUBSCRIPTIONS\n",
                "subscriptions",
                interests.subscriptions.slots,
                last,
                interestText::subscription);
    }

    private <T extends Slots.Item> Walk<DumpLine> list(
            String heading, String what, Slots<T> table, int last, Function<T, Walk<DumpLine>> each) {
        int count = table.treeAt(pin).size();
        Iterator<T> items = table.treeAt(pin).iterator();
        return lines(() -> heading, () -> "Number of " + what + ": " + count + "\n")
                .then(() -> numbered(count, index -> {
                    T item = items.next();
                    return last == 0 || index >= count - last ? each.apply(item) : Walk.empty();
                }));
    }

    /** A dump shows a moment between requests, when no message is pending and no event unprocessed. */
    private static Walk<DumpLine> callbacks() {
        return lines(
                () -> "\nDUMP OF GPR REGISTERED CALLBACKS\n",
                () -> "--- None registered at this time ---",
                () -> "\n",
                () -> "\nNO GPR ACTION RECORDS STORED\n");
    }

    private Walk<DumpLine> barriers() {
        return list("\nDUMP OF BARRIERS\n", "barriers", barriers.rounds, 0, round -> {
            int arrived = round.arrived.at(pin);
            return lines(() -> "\nBarrier " + escape.apply(round.name) + ": " + arrived + " of " + round.size
                            + " have arrived")
                    .then(() -> round.walk(
                            arrived,
                            seat -> () -> "\tMember: " + escape.apply(seat.arrival.member()) + " @ " + seat.who));
        });
    }

    private Walk<DumpLine> segments() {
        return store.segments.treeAt(pin).walk().flatMap(this::segment);
    }

    private Walk<DumpLine> segment(Segment segment) {
        SlotTree<StoredContainer> containers = segment.containers.treeAt(pin);
        int count = containers.size();
        return lines(
                        () -> "\nDUMP OF GPR SEGMENT " + escape.apply(segment.name),
                        () -> "\tNumber of containers: " + count + "\n")
                .then(() -> containers.walk().flatMap(this::container));
    }

    private Walk<DumpLine> container(StoredContainer container) {
        SlotTree<StoredEntry> entries = container.entriesAt(pin);
        int count = entries.size();
        return Walk.concat(List.of(
                lines(() ->
                        "\n\tInfo for container " + container.slot + "\tNumber of keyvals: " + count + "\n\tTokens:\n"),
                numbered(
                        container.itags.length,
                        i -> lines(() -> "\t\titag num " + i + ": itag " + container.itags[i] + "\tToken: "
                                + escape.apply(container.tokens.get(i)))),
                lines(() -> "\n\tKeyval info:"),
                entries.walk()
                        .flatMap(stored -> lines(
                                () -> "\n\t\tEntry " + stored.slot + ": itag " + stored.itag + "\tKey: "
                                        + escape.apply(stored.entry.key()),
                                () -> ValueText.of("\t\t\t", stored.entry, escape)))));
    }
}
