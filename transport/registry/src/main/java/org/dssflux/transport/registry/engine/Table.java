package org.dssflux.transport.registry.engine;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The subscriptions or the triggers, by slot and by name. */
final class Table<T extends Interest> {
    final Slots<T> slots;
    private final Map<String, T> byName = new HashMap<>();

    Table(Timeline timeline) {
        slots = new Slots<>(timeline);
    }

    void add(T item) {
        slots.add(item);
        if (item.name != null) {
            byName.put(item.name, item);
        }
    }

    void remove(T item) {
        slots.remove(item);
        byName.remove(item.name);
    }

    @Nullable
    T named(@Nullable String name) {
        return byName.get(name);
    }
}
