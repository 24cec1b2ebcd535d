package org.dssflux.transport.registry.engine;

import java.util.List;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Selector;

/**
 * What things count for against a limit: their content, and a flat sum for the objects around it. Content
 * alone would let a million empty entries in for nothing.
 */
final class Weights {
    static final long ITEM = 128;

    private Weights() {}

    /** Returns an entry's part of the size report. */
    static long size(Entry entry) {
        return Names.size(entry.key()) + entry.valueSize();
    }

    static long of(KeyValue entry) {
        return ITEM + size(new Entry(entry, 0, false, false));
    }

    static long ofEntries(List<KeyValue> entries) {
        long weight = 0;
        for (KeyValue entry : entries) {
            weight += of(entry);
        }
        return weight;
    }

    static long ofNames(List<String> names) {
        return ITEM * names.size() + Names.size(names);
    }

    static long ofContainer(List<String> tokens) {
        return ITEM + ofNames(tokens);
    }

    static long ofSegment(String name) {
        return 4 * ITEM + Names.size(name);
    }

    static long of(Selector selector) {
        return 2 * ITEM + Names.size(selector.segment()) + ofNames(selector.tokens()) + ofNames(selector.keys());
    }

    static long ofCopy(List<Container> containers) {
        long weight = ITEM;
        for (Container container : containers) {
            weight += ITEM + Names.size(container.tokens());
            for (Entry entry : container.entries()) {
                weight += ITEM + size(entry);
            }
        }
        return weight;
    }
}
