package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.RegistryException.Reason.BAD_PARAM;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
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
    /** A read is answered under the lock if it comes upon no more containers, and no more entries, than this. */
    private static final int FEW = 32;

    final Quota bytes;
    final Holdings holdings;
    final Timeline timeline;
    final Journal journal;
    final Slots<Segment> segments;
    private final Map<String, Segment> byName = new HashMap<>();

    /** The figure of the size report for all segments. */
    long size;

    Store(Quota bytes, long historyLimit, long origin) {
        this.bytes = bytes;
        this.holdings = new Holdings(bytes);
        this.timeline = new Timeline(holdings);
        this.journal = new Journal(historyLimit, origin, holdings);
        this.segments = new Slots<>(timeline);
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

    /** As {@link #get}, but returns null where that could take long. */
    @Nullable
    List<Container> getIfFew(Selector selector, List<KeyValue> conditions) {
        NameTest keys = NameTest.ofKeys(selector);
        NameTest tokens = NameTest.ofTokens(selector);
        Segment segment = byName.get(selector.segment());
        if (segment == null) {
            return List.of();
        }
        List<StoredContainer> containers = new ArrayList<>(1);
        int candidates = 0;
        long entries = 0;
        long compared = 0;
        for (Iterator<StoredContainer> all = Segment.inSlotOrder(segment.candidates(tokens)); all.hasNext(); ) {
            StoredContainer container = all.next();
            if (tokens.passes(container.tokenSet)) {
                containers.add(container);
                entries += container.count(keys.names());
                for (KeyValue condition : conditions) {
                    compared += condition.key() == null ? 0 : container.count(List.of(condition.key()));
                }
            }
            if (++candidates > FEW || entries > FEW || compared > FEW) {
                return null;
            }
        }
        return select(containers, selector, keys, conditions);
    }

    List<Container> get(Selector selector) {
        return select(find(selector), selector, NameTest.ofKeys(selector), List.of());
    }

    private static List<Container> select(
            List<StoredContainer> containers, Selector selector, NameTest keys, List<KeyValue> conditions) {
        List<Container> found = new ArrayList<>();
        for (StoredContainer container : containers) {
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

    private static Container view(Selector selector, List<String> tokens, List<Entry> entries) {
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
            segment = new Segment(name, timeline);
            resize(segment, Names.size(name));
            segments.add(segment);
            byName.put(name, segment);
            bytes.add(Weights.ofSegment(name));
        }
        return segment;
    }

    /** Creates the selector's segment if need be, and keeps it and the selector's names until {@link #stopUsing}. */
    void use(Selector selector) {
        Segment segment = open(selector.segment());
        segment.uses++;
        selector.tokens().forEach(segment.dictionary::retain);
        selector.keys().forEach(segment.dictionary::retain);
    }

    void stopUsing(Selector selector, boolean dropIfEmpty) {
        Segment segment = existing(selector.segment());
        segment.uses--;
        selector.tokens().forEach(segment.dictionary::release);
        selector.keys().forEach(segment.dictionary::release);
        segment.dictionary.forgetUnused();
        if (dropIfEmpty) {
            dropIfEmpty(segment);
        }
    }

    void dropIfEmpty(Segment segment) {
        if (segment.containers.isEmpty() && segment.uses == 0) {
            segments.remove(segment);
            resize(segment, -segment.size);
            byName.remove(segment.name);
            bytes.add(-Weights.ofSegment(segment.name));
        }
    }

    StoredContainer create(String segment, List<String> tokens) {
        bytes.add(Weights.ofContainer(tokens));
        Segment home = open(segment);
        resize(home, Names.size(tokens));
        return home.create(tokens);
    }

    private void resize(Segment segment, long more) {
        segment.size += more;
        size += more;
    }

    /** Deletes a container, and its segment with it if it was the last. */
    void delete(StoredContainer container) {
        container.entries().forEach(this::delete);
        container.segment.remove(container);
        resize(container.segment, -Names.size(container.tokens));
        bytes.add(-Weights.ofContainer(container.tokens));
        container.segment.dictionary.forgetUnused();
        dropIfEmpty(container.segment);
    }

    void add(
            StoredContainer container,
            KeyValue value,
            Change.Kind kind,
            @Nullable RegistrySession owner,
            boolean hidden) {
        Entry entry = new Entry(value, journal.revision() + 1, owner != null, hidden);
        long itag = container.segment.dictionary.retain(entry.key());
        StoredEntry stored = new StoredEntry(container, entry, owner, entry.revision(), itag);
        container.add(stored);
        resize(container.segment, stored.size);
        bytes.add(Weights.ITEM + stored.size);
        if (owner != null) {
            owner.ephemerals.put(stored.putAt, stored);
        }
        journal.record(kind, stored);
    }

    /** Gives an entry another value of the same size. */
    void replace(StoredEntry old, KeyValue value) {
        Entry entry = new Entry(value, journal.revision() + 1, old.entry.ephemeral(), old.entry.hidden());
        StoredEntry stored = new StoredEntry(old.container, entry, old.owner, old.putAt, old.itag);
        old.container.replace(old, stored);
        if (old.owner != null) {
            old.owner.ephemerals.put(stored.putAt, stored);
        }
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
        resize(container.segment, -stored.size);
        bytes.add(-Weights.ITEM - stored.size);
        if (stored.owner != null) {
            stored.owner.ephemerals.remove(stored.putAt);
        }
    }
}
