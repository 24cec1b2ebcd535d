package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.RegistryException.Reason.CONFLICT;
import static org.dssflux.transport.registry.model.RegistryException.Reason.NOT_FOUND;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.jspecify.annotations.Nullable;

/** The operations that change data. Each finds every reason to fail before it changes anything. */
final class Writes {
    private final Store store;

    Writes(Store store) {
        this.store = store;
    }

    void put(RegistrySession caller, Selector selector, List<KeyValue> entries) {
        RegistrySession owner = selector.modes().contains(AddressMode.EPHEMERAL) ? caller : null;
        List<StoredContainer> containers = store.find(selector);
        if (containers.isEmpty()) {
            if (selector.tokens().isEmpty()) {
                throw new RegistryException(
                        NOT_FOUND,
                        "segment " + Names.quote(selector.segment())
                                + " has no container, and a put needs tokens to create one");
            }
            store.bytes.check(store.weightToOpen(selector.segment())
                    + Weights.ofContainer(selector.tokens())
                    + Weights.ofEntries(entries));
            create(selector, entries, owner);
            return;
        }
        long growth = 0;
        for (StoredContainer container : containers) {
            growth += growth(container, selector.modes(), entries);
        }
        store.bytes.check(growth);
        Dictionary dictionary = containers.get(0).segment.dictionary;
        selector.tokens().forEach(dictionary::mention);
        for (StoredContainer container : containers) {
            putInto(container, selector.modes(), entries, owner);
        }
        dictionary.forgetUnused();
    }

    void create(Selector selector, List<KeyValue> entries, @Nullable RegistrySession owner) {
        StoredContainer container = store.create(selector.segment(), selector.tokens());
        boolean hidden = selector.modes().contains(AddressMode.HIDDEN);
        entries.forEach(entry -> store.add(container, entry, Change.Kind.ADDED, owner, hidden));
    }

    /** Counts what is replaced, so that a full registry still takes an overwrite of the same size. */
    private static long growth(StoredContainer container, Set<AddressMode> modes, List<KeyValue> entries) {
        boolean overwrite = modes.contains(AddressMode.OVERWRITE);
        boolean skipPresent = !overwrite && modes.contains(AddressMode.NO_DUPLICATE);
        Set<String> seen = new HashSet<>();
        long growth = 0;
        for (KeyValue entry : entries) {
            String key = Objects.requireNonNull(entry.key());
            boolean first = seen.add(key);
            if (overwrite && first) {
                for (StoredEntry replaced : container.entries(key)) {
                    growth -= Weights.ITEM + replaced.size;
                }
            }
            if (!skipPresent || (first && !container.has(key))) {
                growth += Weights.of(entry);
            }
        }
        return growth;
    }

    private void putInto(
            StoredContainer container,
            Set<AddressMode> modes,
            List<KeyValue> entries,
            @Nullable RegistrySession owner) {
        boolean overwrite = modes.contains(AddressMode.OVERWRITE);
        Set<String> overwritten = new HashSet<>();
        for (KeyValue entry : entries) {
            String key = Objects.requireNonNull(entry.key());
            boolean present = container.has(key);
            if (present && !overwrite && modes.contains(AddressMode.NO_DUPLICATE)) {
                continue;
            }
            boolean hidden = modes.contains(AddressMode.HIDDEN) || (present && container.hides(key));
            if (present && overwrite && overwritten.add(key)) {
                container.entries(key).forEach(store::discard);
            }
            Change.Kind kind = present ? Change.Kind.CHANGED : Change.Kind.ADDED;
            store.add(container, entry, kind, owner, hidden);
        }
    }

    void delete(Selector selector) {
        NameTest tokens = NameTest.ofTokens(selector);
        Segment segment = store.existing(selector.segment());
        List<StoredContainer> containers = segment.find(tokens);
        if (!selector.keys().isEmpty()) {
            for (StoredContainer container : containers) {
                selector.keys().forEach(key -> container.entries(key).forEach(store::delete));
            }
            segment.dictionary.forgetUnused();
        } else if (!containers.isEmpty()) {
            containers.forEach(store::delete);
        } else if (tokens.isWildcard()) {
            store.dropIfEmpty(segment);
        }
    }

    void count(Selector selector, int step) {
        boolean checked = !selector.modes().contains(AddressMode.UNCHECKED);
        if (checked && selector.keys().isEmpty()) {
            throw new RegistryException(
                    RegistryException.Reason.BAD_PARAM, "the selector names no key to count; use withKeys");
        }
        List<StoredContainer> containers = store.find(selector);
        if (containers.isEmpty()) {
            throw new RegistryException(
                    NOT_FOUND, "no container of segment " + Names.quote(selector.segment()) + " matches the tokens");
        }
        Set<String> keys = new LinkedHashSet<>(selector.keys());
        Map<StoredEntry, KeyValue> results = new LinkedHashMap<>();
        for (StoredContainer container : containers) {
            for (String key : keys) {
                List<StoredEntry> counters = container.entries(key);
                if (counters.isEmpty() && (checked || step < 0)) {
                    throw new RegistryException(
                            NOT_FOUND, "there is no key " + Names.quote(key) + " to count; put it first");
                }
                counters.forEach(counter -> results.put(counter, Values.plus(counter.entry, step, checked)));
            }
        }
        results.forEach(store::replace);
    }

    void require(Selector selector, long revision) {
        Snapshot selected = new Snapshot(store.journal.revision(), store.get(selector));
        long actual = selected.newest().map(Entry::revision).orElse(0L);
        if (actual != revision) {
            String cause = store.journal.isOfAnotherRun(revision)
                    ? "; the expected one is from before a restart, or from another registry"
                    : "";
            throw new RegistryException(
                    CONFLICT, "expected " + describe(revision) + ", but found " + describe(actual) + cause);
        }
    }

    private static String describe(long revision) {
        return revision == 0 ? "no entry" : "an entry of revision " + revision;
    }

    StoredContainer containerOf(ProcessName process) {
        Segment job = store.existing("orte-job-" + process.jobid());
        List<StoredContainer> found = store.find(Selector.of(job.name, "0." + process));
        if (found.isEmpty()) {
            throw new RegistryException(NOT_FOUND, "no container of " + job.name + " has the token 0." + process);
        }
        return found.get(0);
    }

    void deleteEphemerals(RegistrySession owner) {
        for (StoredEntry stored : new ArrayList<>(owner.ephemerals.values())) {
            store.delete(stored);
            stored.container.segment.dictionary.forgetUnused();
            if (stored.container.isEmpty()) {
                store.delete(stored.container);
            }
        }
    }
}
