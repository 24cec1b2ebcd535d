package org.dssflux.codec.form;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a value consists of, and how Java holds it. Forms make a graph, in which each {@link Definition} stands once and may be
 * reached from itself. Identity matters: the compact encoding keeps state for each {@link Leaf} object.
 */
public sealed interface Form
        permits Form.Leaf, Form.Numbers, Form.Maybe, Form.Many, Form.Pairs, Form.Converted, Form.Opaque, Definition {
    /** A number, a truth value, or a string that may be null. */
    record Leaf(Scalar scalar) implements Form {}

    /** A primitive array of signed integers or reals. */
    record Numbers(Scalar element) implements Form {}

    /** A value or null. */
    record Maybe(Form present) implements Form {}

    /** A count and that many elements, held as a {@code List}, a {@code Set}, an {@code Optional} or an array. A {@code Collection} is a set that is held as a list. */
    record Many(Class<?> holder, Form element) implements Form {
        /** Returns the word by which a schema calls it. */
        String word() {
            return holder == Set.class || holder == Collection.class
                    ? "set"
                    : holder == Optional.class ? "optional" : "list";
        }
    }

    /** A map, which is {@code hashed} unless it is an {@link EntryList}. */
    record Pairs(Form key, Form value, boolean hashed) implements Form {}

    /**
     * Another Java type over a form.
     *
     * @param word the name by which schemas know the type; empty if they only see {@code wire}
     */
    record Converted(
            String word,
            Form wire,
            UnaryOperator<@Nullable Object> afterRead,
            UnaryOperator<@Nullable Object> beforeWrite)
            implements Form {
        /** Returns a conversion that schemas do not see. */
        @SuppressWarnings({"unchecked", "NullAway"}) // The form says which values each function gets.
        public static <W extends @Nullable Object, T extends @Nullable Object> Converted of(
                Form wire, Function<? super W, ? extends T> afterRead, Function<? super T, ? extends W> beforeWrite) {
            return new Converted("", wire, read -> afterRead.apply((W) read), value -> beforeWrite.apply((T) value));
        }

        Converted called(String name) {
            return new Converted(name, wire, afterRead, beforeWrite);
        }
    }

    /**
     * DSS items that only a hand-written codec understands.
     *
     * @param shape that codec's schema
     * @param codec the {@code DssCodec}; null if a peer named a type that is not built in
     * @param compact what the compact encoding writes in its place, if not its DSS bytes
     */
    record Opaque(
            String shape, @Nullable Object codec, @Nullable Form compact) implements Form {}

    /** Returns this form as schemas see it: without the conversions that have no name. */
    default Form onWire() {
        return this instanceof Converted converted && converted.word().isEmpty()
                ? converted.wire().onWire()
                : this;
    }

    /** Tells whether null has a place in this form. */
    default boolean admitsNull() {
        return this instanceof Maybe
                || this instanceof Constants
                || this instanceof Cases
                || (this instanceof Leaf leaf && leaf.scalar() == Scalar.STRING);
    }

    /** Returns this form with a place for null. */
    default Form orNull() {
        return admitsNull() ? this : new Maybe(this);
    }
}
