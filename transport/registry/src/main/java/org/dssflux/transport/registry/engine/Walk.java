package org.dssflux.transport.registry.engine;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A result that is produced in small steps. A step may give no value, so whoever drives the walk can pause also while
 * it passes over much that is not wanted.
 */
@FunctionalInterface
public interface Walk<T> {
    /** Takes one step, which gives at most one value, or returns false at the end. */
    boolean step(Consumer<T> out);

    /** Tells whether a step can be taken now. Only a barrier's arrivals are ever waited for. */
    default boolean isReady() {
        return true;
    }

    /** Gives what an iterator has left. */
    static <T> Walk<T> over(Iterator<T> values) {
        return out -> {
            boolean more = values.hasNext();
            if (more) {
                out.accept(values.next());
            }
            return more;
        };
    }

    /** Gives these values. */
    static <T> Walk<T> over(List<T> values) {
        return over(values.iterator());
    }

    /** Gives one value. */
    static <T> Walk<T> just(T value) {
        return over(List.of(value));
    }

    /** Gives nothing. */
    static <T> Walk<T> empty() {
        return out -> false;
    }

    /** Gives the values of one walk after the other. */
    static <T> Walk<T> concat(List<Walk<T>> walks) {
        return over(walks).flatMap(walk -> walk);
    }

    /** Goes on with a walk that is made only when this one has ended. */
    default Walk<T> then(Supplier<Walk<T>> rest) {
        Supplier<Walk<T>> first = () -> this;
        return over(List.of(first, rest)).flatMap(Supplier::get);
    }

    /** Leaves out the values that fail a test. */
    default Walk<T> filter(Predicate<T> wanted) {
        return out -> step(value -> {
            if (wanted.test(value)) {
                out.accept(value);
            }
        });
    }

    /** Converts each value. */
    default <R> Walk<R> map(Function<T, R> convert) {
        return out -> step(value -> out.accept(convert.apply(value)));
    }

    /** Hands each value to an action, and gives none. */
    default <R> Walk<R> consume(Consumer<T> action) {
        return out -> step(action);
    }

    /** Puts a walk in the place of each value. */
    default <R> Walk<R> flatMap(Function<T, Walk<R>> expand) {
        Walk<T> outer = this;
        return new Walk<>() {
            private Walk<R> inner = empty();

            @Override
            public boolean step(Consumer<R> out) {
                if (inner.step(out)) {
                    return true;
                }
                inner = empty();
                return outer.step(value -> inner = expand.apply(value));
            }
        };
    }
}
