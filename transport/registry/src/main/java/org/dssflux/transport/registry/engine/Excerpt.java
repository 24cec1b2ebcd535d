package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.wire.Part;

/** What a selector finds at one revision, as the parts of EXISTING changes. */
final class Excerpt {
    /** A copy up to this weight counts as its reader's own. A heavier one shares its values with the store. */
    private static final long LIGHT = 4 << 10;

    private final Selector selector;
    private final List<KeyValue> conditions;
    private final NameTest keys;
    private final long revision;
    private final Timeline.Pin pin;

    private Excerpt(Selector selector, List<KeyValue> conditions, long revision, Timeline.Pin pin) {
        this.selector = selector;
        this.conditions = conditions;
        this.keys = NameTest.ofKeys(selector);
        this.revision = revision;
        this.pin = pin;
    }

    /** Takes an excerpt of the present, in a time that does not grow with its size. */
    static Parcel<Part> of(Store store, Selector selector, List<KeyValue> conditions) {
        long revision = store.journal.revision();
        List<Container> few = store.getIfFew(selector, conditions);
        if (few != null) {
            long weight = Weights.ofCopy(few);
            Supplier<Walk<Part>> parts = () -> Walk.over(few).flatMap(container -> copied(revision, container));
            return weight <= LIGHT
                    ? new Parcel<>(weight, List.of(), weight, parts)
                    : new Parcel<>(
                            LIGHT,
                            List.of(store.existing(selector.segment()).timeline.pin()),
                            LIGHT,
                            parts);
        }
        Segment segment = store.existing(selector.segment());
        NameTest tokens = NameTest.ofTokens(selector);
        Excerpt excerpt = new Excerpt(selector, conditions, revision, segment.timeline.pin());
        List<SlotTree<StoredContainer>> candidates = segment.candidates(tokens);
        return new Parcel<>(
                Weights.of(selector) + Weights.ofEntries(conditions),
                List.of(excerpt.pin),
                0,
                () -> Walk.over(Segment.inSlotOrder(candidates))
                        .filter(container -> tokens.passes(container.tokenSet))
                        .flatMap(excerpt::parts));
    }

    /** Returns the parts of a container that is at hand. */
    static Walk<Part> copied(long revision, Container container) {
        return Walk.over(container.entries())
                .<Part>map(Part.OfEntry::new)
                .then(() -> Walk.just(new Part.OfChange(
                        Change.Kind.EXISTING, revision, container.segment(), container.tokens(), container.modes())));
    }

    /** Walks an excerpt to its end. */
    static List<Container> gather(Walk<Part> parts) {
        List<Container> containers = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        Consumer<Part> add = part -> {
            if (part instanceof Part.OfEntry entry) {
                entries.add(entry.entry());
            } else {
                containers.add(((Part.OfChange) part).with(entries).container());
                entries.clear();
            }
        };
        while (parts.step(add)) {
            // Each step has added what it found.
        }
        return containers;
    }

    private Walk<Part> parts(StoredContainer container) {
        SlotTree<StoredEntry> entries = container.entriesAt(pin);
        Supplier<Walk<Part>> selected = () -> entries.walk()
                .filter(stored -> keys.isWildcard() || keys.names().contains(stored.entry.key()))
                .<Part>map(stored -> new Part.OfEntry(stored.entry))
                .then(() -> Walk.just(Part.OfChange.of(Change.Kind.EXISTING, revision, selector, container.tokens)));
        if (keys.isWildcard() && conditions.isEmpty()) {
            return entries.size() == 0 ? Walk.empty() : selected.get();
        }
        Survey survey = new Survey();
        return entries.walk().<Part>consume(survey::note).then(() -> survey.passes() ? selected.get() : Walk.empty());
    }

    /** Learns, entry by entry, whether a container has the keys and values asked for. */
    private final class Survey {
        private final Set<String> shared = new HashSet<>();
        private final List<KeyValue> unmet = new ArrayList<>(conditions);
        private boolean hasOtherKeys;

        void note(StoredEntry stored) {
            Entry entry = stored.entry;
            if (keys.names().contains(entry.key())) {
                shared.add(entry.key());
            } else {
                hasOtherKeys = true;
            }
            unmet.removeIf(
                    condition -> entry.key().equals(condition.key()) && Values.equal(entry.keyValue(), condition));
        }

        boolean passes() {
            return unmet.isEmpty()
                    && (keys.isWildcard() || (!shared.isEmpty() && keys.passes(shared.size(), !hasOtherKeys)));
        }
    }
}
