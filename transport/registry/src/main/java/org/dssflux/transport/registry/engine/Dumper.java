package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** One dump of the registry's state. */
final class Dumper {
    private record NumberedEntry(int slot, long itag, Entry entry) {}

    private final Store store;
    private final Interests interests;
    private final Barriers barriers;
    private final Dump request;
    private final UnaryOperator<String> escape;
    private final InterestText interestText;
    private final List<Supplier<List<String>>> parts = new ArrayList<>();

    Dumper(Store store, Interests interests, Barriers barriers, Dump request) {
        this.store = store;
        this.interests = interests;
        this.barriers = barriers;
        this.request = request;
        this.escape = request.escaped() ? Text::printable : UnaryOperator.identity();
        this.interestText = new InterestText(store, escape, this::add);
    }

    List<Supplier<List<String>>> run() {
        switch (request.subject()) {
            case ALL -> all();
            case SEGMENTS -> chosenSegments().forEach(this::segment);
            case SIZE -> size();
            case TRIGGERS -> triggers(request.number());
            case TRIGGER -> interestText.trigger(chosen(interests.triggers, "trigger"));
            case SUBSCRIPTIONS -> subscriptions(request.number());
            case SUBSCRIPTION -> interestText.subscription(chosen(interests.subscriptions, "subscription"));
            case CALLBACKS -> callbacks();
            case BARRIERS -> barriers();
        }
        return parts;
    }

    private void add(String string) {
        parts.add(() -> List.of(string));
    }

    private void all() {
        add("\n\n\nDUMP OF GENERAL PURPOSE REGISTRY");
        triggers(0);
        subscriptions(0);
        callbacks();
        store.segments.list().forEach(this::segment);
        if (!barriers.open().isEmpty()) {
            barriers();
        }
    }

    private List<Segment> chosenSegments() {
        return request.name() == null ? store.segments.list() : List.of(store.existing(request.name()));
    }

    private <T extends Interest> T chosen(Table<T> table, String what) {
        String name = request.name();
        T found = name == null ? table.slots.get(request.number()) : table.named(name);
        if (found == null) {
            throw new RegistryException(
                    Reason.NOT_FOUND,
                    "there is no " + what + " " + (name == null ? "in slot " + request.number() : Names.quote(name)));
        }
        return found;
    }

    private void size() {
        long size = chosenSegments().stream().mapToLong(segment -> segment.size).sum();
        String name = request.name();
        add((name == null ? "Total registry size: " : "Size of segment " + escape.apply(name) + ": ") + size
                + " bytes");
    }

    private void triggers(int last) {
        add("\nDUMP OF GPR TRIGGERS\n");
        list("triggers", interests.triggers.slots.list(), last, interestText::trigger);
    }

    private void subscriptions(int last) {
        add("\nDUMP OF GPR SUBSCRIPTIONS\n");
        list("subscriptions", interests.subscriptions.slots.list(), last, interestText::subscription);
    }

    private <T> void list(String what, List<T> items, int last, Consumer<T> each) {
        add("Number of " + what + ": " + items.size() + "\n");
        items.subList(last == 0 ? 0 : Math.max(0, items.size() - last), items.size())
                .forEach(each);
    }

    /** A dump runs between requests, when no message is pending and no event unprocessed. */
    private void callbacks() {
        add("\nDUMP OF GPR REGISTERED CALLBACKS\n");
        add("--- None registered at this time ---");
        add("\n");
        add("\nNO GPR ACTION RECORDS STORED\n");
    }

    private void barriers() {
        add("\nDUMP OF BARRIERS\n");
        list("barriers", List.copyOf(barriers.open()), 0, round -> {
            add("\nBarrier " + escape.apply(round.name) + ": " + round.members.size() + " of " + round.size
                    + " have arrived");
            round.members.forEach(
                    (name, member) -> add("\tMember: " + escape.apply(name) + " @ " + member.session.who()));
        });
    }

    private void segment(Segment segment) {
        add("\nDUMP OF GPR SEGMENT " + escape.apply(segment.name));
        add("\tNumber of containers: " + segment.containers.size() + "\n");
        Dictionary dictionary = segment.dictionary;
        for (StoredContainer container : segment.containers.list()) {
            int slot = container.slot;
            List<String> tokens = container.tokens;
            long[] itags = tokens.stream().mapToLong(dictionary::itag).toArray();
            List<NumberedEntry> entries = container.entries().stream()
                    .map(stored -> new NumberedEntry(stored.slot, dictionary.itag(stored.entry.key()), stored.entry))
                    .toList();
            parts.add(() -> container(slot, tokens, itags, entries));
        }
    }

    private List<String> container(int slot, List<String> tokens, long[] itags, List<NumberedEntry> entries) {
        List<String> strings = new ArrayList<>();
        strings.add("\n\tInfo for container " + slot + "\tNumber of keyvals: " + entries.size() + "\n\tTokens:\n");
        for (int i = 0; i < itags.length; i++) {
            strings.add("\t\titag num " + i + ": itag " + itags[i] + "\tToken: " + escape.apply(tokens.get(i)));
        }
        strings.add("\n\tKeyval info:");
        for (NumberedEntry each : entries) {
            strings.add("\n\t\tEntry " + each.slot() + ": itag " + each.itag() + "\tKey: "
                    + escape.apply(each.entry().key()));
            strings.add(ValueText.of("\t\t\t", each.entry(), escape));
        }
        return strings;
    }
}
