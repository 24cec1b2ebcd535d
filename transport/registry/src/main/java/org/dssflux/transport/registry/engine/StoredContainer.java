package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.dssflux.transport.registry.model.Entry;
import org.jspecify.annotations.Nullable;

/** A container's tokens and entries. */
final class StoredContainer extends Slots.Item {
    /** Up to here a scan beats an index by key, and saves its memory. */
    private static final int SMALL = 8;

    final Segment segment;
    final List<String> tokens;
    final Set<String> tokenSet;
    final String identity;
    final long[] itags;
    private final Slots<StoredEntry> entries;
    private @Nullable Index<String, StoredEntry> byKey;
    private boolean hasHeldHidden;

    StoredContainer(Segment segment, List<String> tokens, long[] itags) {
        this.segment = segment;
        this.tokens = tokens;
        this.tokenSet = Names.set(tokens);
        this.identity = Names.identity(tokenSet);
        this.itags = itags;
        this.entries = new Slots<>(segment.timeline);
    }

    @Override
    long weight() {
        return Weights.ofContainer(tokens);
    }

    /** Puts an entry in the slot of another with the same key. */
    void replace(StoredEntry old, StoredEntry stored) {
        remove(old);
        entries.add(stored, old.slot);
        if (byKey != null) {
            byKey.add(stored.entry.key(), stored);
        }
    }

    void add(StoredEntry stored) {
        hasHeldHidden |= stored.entry.hidden();
        entries.add(stored);
        if (byKey != null) {
            byKey.add(stored.entry.key(), stored);
        } else if (entries.size() > SMALL) {
            Index<String, StoredEntry> index = new Index<>();
            entries.list().forEach(each -> index.add(each.entry.key(), each));
            byKey = index;
        }
    }

    void remove(StoredEntry stored) {
        entries.remove(stored);
        if (byKey != null) {
            byKey.remove(stored.entry.key(), stored);
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    List<StoredEntry> entries() {
        return entries.list();
    }

    SlotTree<StoredEntry> entriesAt(Timeline.Pin pin) {
        return entries.treeAt(pin);
    }

    /** Returns at most how many entries a look for these keys comes upon. */
    int count(Collection<String> keys) {
        if (byKey == null || keys.isEmpty()) {
            return entries.size();
        }
        int count = 0;
        for (String key : keys) {
            count += byKey.get(key).size();
        }
        return count;
    }

    boolean has(String key) {
        return byKey == null ? !entries(key).isEmpty() : !byKey.get(key).isEmpty();
    }

    boolean hides(String key) {
        return hasHeldHidden
                && (byKey == null ? entries(key) : byKey.get(key)).stream().anyMatch(stored -> stored.entry.hidden());
    }

    /** Returns the entries with this key in slot order, in a list of the caller's own. */
    List<StoredEntry> entries(String key) {
        if (byKey == null) {
            List<StoredEntry> found = entries.list();
            found.removeIf(stored -> !stored.entry.key().equals(key));
            return found;
        }
        List<StoredEntry> found = new ArrayList<>(byKey.get(key));
        found.sort(Slots.ORDER);
        return found;
    }

    /** Returns the listed keys' entries in slot order, or none if the container's keys fail the test. */
    List<Entry> select(NameTest keys) {
        List<StoredEntry> found = keys.isWildcard() ? entries.list() : new ArrayList<>();
        int shared = 0;
        for (String key : keys.names()) {
            shared += found.addAll(entries(key)) ? 1 : 0;
        }
        if (!keys.passes(shared, found.size() == entries.size())) {
            return List.of();
        }
        found.sort(Slots.ORDER);
        List<Entry> selected = new ArrayList<>(found.size());
        found.forEach(stored -> selected.add(stored.entry));
        return selected;
    }
}
