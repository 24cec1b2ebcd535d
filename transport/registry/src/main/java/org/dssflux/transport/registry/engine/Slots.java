package org.dssflux.transport.registry.engine;

import java.util.Comparator;
import java.util.List;

/** A table in which a new item takes the lowest free slot. Slot order is the order of every result. */
final class Slots<T extends Slots.Item> extends Versioned<SlotTree.Node> {
    static final Comparator<Item> ORDER = Comparator.comparingLong(item -> item.slot);

    /** Something that sits in one table. */
    abstract static class Item extends SlotTree.Node {
        long slot = -1;

        /** Returns what it counts for while only a snapshot keeps it, without the items in tables of its own. */
        long weight() {
            return Weights.ITEM;
        }
    }

    Slots(Timeline timeline) {
        super(timeline, SlotTree.NONE);
    }

    /** Returns the present items, under the engine's lock. */
    SlotTree<T> tree() {
        return new SlotTree<>(get());
    }

    SlotTree<T> treeAt(Timeline.Pin pin) {
        return new SlotTree<>(at(pin));
    }

    void add(T item) {
        add(item, tree().lowestFreeSlot());
    }

    /** Adds an item in a free slot of the caller's choice. */
    void add(T item, long slot) {
        item.slot = slot;
        item.born = timeline.now();
        set(tree().with(item, timeline));
    }

    void remove(T item) {
        set(tree().without(item, timeline));
        if (timeline.isSeen(item.born)) {
            timeline.retire(item.born, item.weight());
        }
    }

    int size() {
        return tree().size();
    }

    boolean isEmpty() {
        return size() == 0;
    }

    /** Returns the items in a list of the caller's own. */
    List<T> list() {
        return tree().list();
    }
}
