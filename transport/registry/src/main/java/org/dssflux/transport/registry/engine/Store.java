package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.RegistryException.Reason.BAD_PARAM;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;

/** The segments: reading them, and the smallest changes, each with its bookkeeping. None of these checks the quota. */
final class Store {
    final Quota bytes;
    final Journal journal;
    final Slots<Segment> segments = new Slots<>();
    private final Map<String, Segment> byName = new HashMap<>();

    Store(Quota bytes, Journal journal) {
        this.bytes = bytes;
        this.journal = journal;
    }

    @Nullable
    Segment segment(String name) {
        return byName.get(name);
    }

    Segment existing(String name) {
        Segment segment = byName.get(name);
        if (segment == null) {
            throw new RegistryException(BAD_PARAM, "there is no segment " + Names.quote(name));
        }
        return segment;
    }

    List<StoredContainer> find(Selector selector) {
        NameTest tokens = NameTest.ofTokens(selector);
        Segment segment = byName.get(selector.segment());
        return segment == null ? List.of() : segment.find(tokens);
    }

    List<Container> get(Selector selector, List<KeyValue> conditions) {
        NameTest keys = NameTest.ofKeys(selector);
        List<Container> found = new ArrayList<>();
        for (StoredContainer container : find(selector)) {
            List<Entry> entries = meets(container, conditions) ? container.select(keys) : List.of();
            if (!entries.isEmpty()) {
                found.add(view(selector, container.tokens, entries));
            }
        }
        return found;
    }

    private static boolean meets(StoredContainer container, List<KeyValue> conditions) {
        for (KeyValue condition : conditions) {
            String key = condition.key();
            if (key == null
                    || container.entries(key).stream()
                            .noneMatch(stored -> Values.equal(stored.entry.keyValue(), condition))) {
                return false;
            }
        }
        return true;
    }

    static Container view(Selector selector, List<String> tokens, List<Entry> entries) {
        return selector.modes().contains(AddressMode.STRIPPED)
                ? new Container(null, List.of(), entries, selector.modes())
                : new Container(selector.segment(), tokens, entries, selector.modes());
    }

    /** Returns what {@link #open} would add to the stored bytes. */
    long weightToOpen(String name) {
        return byName.containsKey(name) ? 0 : Weights.ofSegment(name);
    }

    Segment open(String name) {
        Segment segment = byName.get(name);
        if (segment == null) {
            segment = new Segment(name);
            segments.add(segment);
            byName.put(name, segment);
            bytes.add(Weights.ofSegment(name));
        }
        return segment;
    }

    /** Creates the selector's segment if need be, and keeps it and the selector's names until {@link #unpin}. */
    void pin(Selector selector) {
        Segment segment = open(selector.segment());
        segment.pins++;
        selector.tokens().forEach(segment.dictionary::retain);
        selector.keys().forEach(segment.dictionary::retain);
    }

    void unpin(Selector selector, boolean dropIfEmpty) {
        Segment segment = existing(selector.segment());
        segment.pins--;
        selector.tokens().forEach(segment.dictionary::release);
        selector.keys().forEach(segment.dictionary::release);
        segment.dictionary.forgetUnused();
        if (dropIfEmpty) {
            dropIfEmpty(segment);
        }
    }

    void dropIfEmpty(Segment segment) {
        if (segment.containers.isEmpty() && segment.pins == 0) {
            segments.remove(segment);
            byName.remove(segment.name);
            bytes.add(-Weights.ofSegment(segment.name));
        }
    }

    StoredContainer create(String segment, List<String> tokens) {
        bytes.add(Weights.ofContainer(tokens));
        return open(segment).create(tokens);
    }

    /** Deletes a container, and its segment with it if it was the last. */
    void delete(StoredContainer container) {
        container.entries().forEach(this::delete);
        container.segment.remove(container);
        bytes.add(-Weights.ofContainer(container.tokens));
        container.segment.dictionary.forgetUnused();
        dropIfEmpty(container.segment);
    }

    void add(StoredContainer container, KeyValue value, Change.Kind kind, @Nullable Session owner, boolean hidden) {
        Entry entry = new Entry(value, journal.revision() + 1, owner != null, hidden);
        StoredEntry stored = new StoredEntry(container, entry, owner);
        container.add(stored);
        container.segment.dictionary.retain(entry.key());
        container.segment.size += stored.size;
        bytes.add(Weights.ITEM + stored.size);
        if (owner != null) {
            owner.ephemerals.add(stored);
        }
        journal.record(kind, stored);
    }

    /** Gives an entry another value of the same size. */
    void replace(StoredEntry stored, KeyValue value) {
        stored.entry = new Entry(value, journal.revision() + 1, stored.entry.ephemeral(), stored.entry.hidden());
        journal.record(Change.Kind.CHANGED, stored);
    }

    void delete(StoredEntry stored) {
        discard(stored);
        journal.record(Change.Kind.DELETED, stored);
    }

    /** Removes an entry without an event, as an overwrite does. */
    void discard(StoredEntry stored) {
        StoredContainer container = stored.container;
        container.remove(stored);
        container.segment.dictionary.release(stored.entry.key());
        container.segment.size -= stored.size;
        bytes.add(-Weights.ITEM - stored.size);
        if (stored.owner != null) {
            stored.owner.ephemerals.remove(stored);
        }
    }
}
