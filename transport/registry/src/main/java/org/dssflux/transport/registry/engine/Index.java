package org.dssflux.transport.registry.engine;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Items by key. Most keys have one item, which then costs no table of its own. */
final class Index<K, T> {
    private final Map<K, Set<T>> items = new HashMap<>();

    void add(K key, T item) {
        Set<T> present = items.get(key);
        if (present == null) {
            items.put(key, Set.of(item));
        } else if (present instanceof LinkedHashSet) {
            present.add(item);
        } else {
            Set<T> several = new LinkedHashSet<>(present);
            several.add(item);
            items.put(key, several);
        }
    }

    void remove(K key, T item) {
        Set<T> present = get(key);
        if (present.size() > 1) {
            present.remove(item);
        } else if (present.contains(item)) {
            items.remove(key);
        }
    }

    /** Returns a view that holds until the next change. */
    Set<T> get(K key) {
        return items.getOrDefault(key, Set.of());
    }

    List<T> all() {
        return items.values().stream().flatMap(Set::stream).toList();
    }

    boolean isEmpty() {
        return items.isEmpty();
    }
}
