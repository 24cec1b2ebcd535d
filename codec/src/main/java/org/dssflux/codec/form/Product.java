package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A record: named members in order. */
public final class Product extends Definition {
    /**
     * One component.
     *
     * @param getter takes the record as an {@code Object}
     * @param ifMissing gives the value that it gets from a writer that lacks it; null if there is none
     */
    public record Member(
            Label label,
            Form form,
            MethodHandle getter,
            @Nullable Function<ValueSource, @Nullable Object> ifMissing) {
        /** Returns a component that a function takes from its record. */
        public static Member of(
                Label label,
                Form form,
                UnaryOperator<@Nullable Object> getter,
                @Nullable Function<ValueSource, @Nullable Object> ifMissing) {
            return new Member(label, form, Handles.of(getter), ifMissing);
        }
    }

    private static final String WRAPPER = "Value";
    private static final String WRAPPED = "value";

    final boolean wrapped;

    private List<Member> members = List.of();
    private @Nullable MethodHandle constructor;
    private boolean takesArray;

    Product(String name, boolean wrapped) {
        super(name);
        this.wrapped = wrapped;
    }

    /** Returns a record that a function makes from an array of its members' values. */
    public static Product of(
            String name, boolean wrapped, List<Member> members, Function<@Nullable Object[], ?> constructor) {
        Product product = new Product(name, wrapped);
        product.define(members, constructor);
        return product;
    }

    /** Gives it a constructor with a parameter for each member. */
    void define(List<Member> parts, MethodHandle canonical) {
        label(parts.stream().map(Member::label).toList());
        members = List.copyOf(parts);
        constructor = canonical;
    }

    void define(List<Member> parts, Function<@Nullable Object[], ?> fromArray) {
        define(parts, Handles.of(values -> fromArray.apply((@Nullable Object[]) Objects.requireNonNull(values))));
        takesArray = true;
    }

    /** Returns a copy whose leaves have state of their own in the compact encoding. */
    Product withNewLeaves() {
        Product copy = new Product(name, wrapped);
        copy.define(
                members.stream()
                        .map(member -> member.form() instanceof Form.Leaf leaf
                                ? new Member(member.label(), new Form.Leaf(leaf.scalar()), member.getter(), null)
                                : member)
                        .toList(),
                constructor());
        return copy;
    }

    /** Returns the record that stands for a topic's type which is none. */
    static Product around(Form value) {
        return of(
                WRAPPER,
                false,
                List.of(Member.of(new Label(WRAPPED, List.of()), value, own -> own, null)),
                values -> values[0]);
    }

    /** Returns what it was made {@link #around}, or else itself. */
    Form unwrapped() {
        return name.equals(WRAPPER) && size() == 1 && nameAt(0).equals(WRAPPED)
                ? members.get(0).form()
                : this;
    }

    /** Returns the components. */
    public List<Member> members() {
        return members;
    }

    /** Tells whether DSS wraps the members in a BUFFER. */
    public boolean isWrapped() {
        return wrapped;
    }

    boolean isDefined() {
        return constructor != null;
    }

    boolean takesArray() {
        return takesArray;
    }

    MethodHandle constructor() {
        return Objects.requireNonNull(constructor);
    }
}
