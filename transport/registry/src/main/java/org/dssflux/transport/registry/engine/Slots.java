package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table in which a new item takes the lowest free slot. Slot order is the order of every result. */
final class Slots<T extends Slots.Item> {
    static final Comparator<Item> ORDER = Comparator.comparingInt(item -> item.slot);

    /** Something that sits in one table. */
    abstract static class Item {
        int slot = -1;
    }

    private final List<@Nullable T> table = new ArrayList<>(1);
    private @Nullable TreeSet<Integer> holes;

    void add(T item) {
        Integer hole = holes == null ? null : holes.pollFirst();
        if (hole == null) {
            item.slot = table.size();
            table.add(item);
        } else {
            item.slot = hole;
            table.set(hole, item);
        }
    }

    void remove(T item) {
        if (item.slot < table.size() - 1) {
            if (holes == null) {
                holes = new TreeSet<>();
            }
            holes.add(item.slot);
            table.set(item.slot, null);
            return;
        }
        do {
            table.remove(table.size() - 1);
        } while (holes != null && holes.remove(table.size() - 1));
    }

    @Nullable
    T get(int slot) {
        return slot < table.size() ? table.get(slot) : null;
    }

    int size() {
        return table.size() - (holes == null ? 0 : holes.size());
    }

    boolean isEmpty() {
        return table.isEmpty();
    }

    /** Returns the items in a list of the caller's own. */
    List<T> list() {
        List<T> items = new ArrayList<>(size());
        for (T item : table) {
            if (item != null) {
                items.add(item);
            }
        }
        return items;
    }
}
