package org.dssflux.transport.registry.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Items in the order of their slots, as a binary radix tree whose leaves are the items themselves. A change copies the
 * branches on its path that a pin sees, so a tree that was taken along with a pin never changes.
 */
final class SlotTree<T extends Slots.Item> implements Iterable<T> {
    private static final long BRANCH = 40;

    /** A branch or an item. */
    abstract static class Node {
        long born;
    }

    /** It spans a power of two of slots, and has items in both halves. */
    private static final class Branch extends Node {
        /** The first slot of the right half. */
        final long middle;

        Node left;
        Node right;
        int size;

        Branch(long middle, Node left, Node right, long born) {
            this.middle = middle;
            this.left = left;
            this.right = right;
            this.size = size(left) + size(right);
            this.born = born;
        }

        long half() {
            return Long.lowestOneBit(middle);
        }

        Branch with(Node newLeft, Node newRight, Timeline timeline) {
            if (timeline.isSeen(born)) {
                timeline.retire(born, BRANCH);
                return new Branch(middle, newLeft, newRight, timeline.now());
            }
            left = newLeft;
            right = newRight;
            size = size(left) + size(right);
            return this;
        }
    }

    /** The root of an empty tree. */
    static final Node NONE = new Node() {};

    private final Node root;

    /** Takes a root under which every item is a {@code T}. Tables and indexes store only roots, to save memory. */
    SlotTree(Node root) {
        this.root = root;
    }

    /** Returns the root to use from now on, which has an item in a slot that was free. */
    Node with(T item, Timeline timeline) {
        return root == NONE ? item : insert(root, item, timeline);
    }

    /** Returns the root to use from now on, without an item that this tree has. */
    Node without(T item, Timeline timeline) {
        return root instanceof Branch branch ? remove(branch, item, timeline) : NONE;
    }

    private static Node insert(Node node, Slots.Item item, Timeline timeline) {
        if (node instanceof Branch branch && (item.slot ^ branch.middle) < 2 * branch.half()) {
            return item.slot < branch.middle
                    ? branch.with(insert(branch.left, item, timeline), branch.right, timeline)
                    : branch.with(branch.left, insert(branch.right, item, timeline), timeline);
        }
        long other = node instanceof Branch branch ? branch.middle : ((Slots.Item) node).slot;
        long middle = Math.max(other, item.slot) & -Long.highestOneBit(other ^ item.slot);
        return item.slot < middle
                ? new Branch(middle, item, node, timeline.now())
                : new Branch(middle, node, item, timeline.now());
    }

    private static Node remove(Branch branch, Slots.Item item, Timeline timeline) {
        boolean left = item.slot < branch.middle;
        if ((left ? branch.left : branch.right) instanceof Branch below) {
            Node rest = remove(below, item, timeline);
            return left ? branch.with(rest, branch.right, timeline) : branch.with(branch.left, rest, timeline);
        }
        timeline.retire(branch.born, BRANCH);
        return left ? branch.right : branch.left;
    }

    long lowestFreeSlot() {
        long free = 0;
        Node node = root;
        while (node instanceof Branch branch && branch.middle - branch.half() == free) {
            boolean leftIsFull = size(branch.left) == branch.half();
            free = leftIsFull ? branch.middle : free;
            node = leftIsFull ? branch.right : branch.left;
        }
        return node instanceof Slots.Item item && item.slot == free ? free + 1 : free;
    }

    @Nullable
    T get(long slot) {
        Node node = root;
        while (node instanceof Branch branch) {
            node = slot < branch.middle ? branch.left : branch.right;
        }
        return node instanceof Slots.Item item && item.slot == slot ? item(item) : null;
    }

    int size() {
        return root == NONE ? 0 : size(root);
    }

    private static int size(Node node) {
        return node instanceof Branch branch ? branch.size : 1;
    }

    /** Returns the items in a list of the caller's own. */
    List<T> list() {
        List<T> items = new ArrayList<>(size());
        if (root != NONE) {
            gather(root, items);
        }
        return items;
    }

    private void gather(Node node, List<T> items) {
        if (node instanceof Branch branch) {
            gather(branch.left, items);
            gather(branch.right, items);
        } else {
            items.add(item(node));
        }
    }

    Walk<T> walk() {
        return Walk.over(iterator());
    }

    @Override
    public Iterator<T> iterator() {
        if (!(root instanceof Branch)) {
            return root == NONE
                    ? Collections.emptyIterator()
                    : List.of(item(root)).iterator();
        }
        Deque<Node> ahead = new ArrayDeque<>();
        ahead.push(root);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !ahead.isEmpty();
            }

            @Override
            public T next() {
                Node node = ahead.pop();
                while (node instanceof Branch branch) {
                    ahead.push(branch.right);
                    node = branch.left;
                }
                return item(node);
            }
        };
    }

    @SuppressWarnings("unchecked") // Only a T is ever inserted.
    private T item(Node leaf) {
        return (T) leaf;
    }
}
