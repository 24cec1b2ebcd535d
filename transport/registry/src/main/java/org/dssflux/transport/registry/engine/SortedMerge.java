package org.dssflux.transport.registry.engine;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;

/** Joins iterators whose keys rise into one. Values with the same key come once. */
final class SortedMerge<T> implements Iterator<T> {
    private record Front<T>(long key, T value, Iterator<T> rest) {}

    private final PriorityQueue<Front<T>> fronts = new PriorityQueue<>(Comparator.comparingLong(Front::key));
    private final ToLongFunction<T> keyOf;

    private SortedMerge(List<? extends Iterable<T>> sources, ToLongFunction<T> keyOf) {
        this.keyOf = keyOf;
        sources.forEach(source -> advance(source.iterator()));
    }

    static <T> Iterator<T> of(List<? extends Iterable<T>> sources, ToLongFunction<T> keyOf) {
        return sources.size() == 1 ? sources.get(0).iterator() : new SortedMerge<>(sources, keyOf);
    }

    @Override
    public boolean hasNext() {
        return !fronts.isEmpty();
    }

    @Override
    public T next() {
        Front<T> least = fronts.element();
        while (!fronts.isEmpty() && fronts.element().key() == least.key()) {
            advance(fronts.remove().rest());
        }
        return least.value();
    }

    private void advance(Iterator<T> source) {
        if (source.hasNext()) {
            T value = source.next();
            fronts.add(new Front<>(keyOf.applyAsLong(value), value, source));
        }
    }
}
