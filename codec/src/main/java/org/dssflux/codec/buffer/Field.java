package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.dssflux.codec.form.Label;
import org.dssflux.codec.form.Product;
import org.jspecify.annotations.Nullable;

/**
 * One field of a {@link MessageCodec}: how it is written, and where a record keeps it. Immutable.
 *
 * @param <R> the record
 * @param <F> the field's Java type
 */
public final class Field<R, F extends @Nullable Object> {
    final DssCodec<F> codec;
    final @Nullable Function<Input, F> fallback;
    final @Nullable Label label;
    private final Function<? super R, ? extends F> getter;

    private Field(
            DssCodec<F> codec,
            Function<? super R, ? extends F> getter,
            @Nullable Function<Input, F> fallback,
            @Nullable Label label) {
        this.label = label;
        this.codec = codec;
        this.getter = getter;
        this.fallback = fallback;
    }

    /** Defines a field of one value: a DSS type, an array, a nested record, an option. */
    public static <R, F extends @Nullable Object> Field<R, F> item(
            DssCodec<F> codec, Function<? super R, ? extends F> getter) {
        return new Field<>(codec, getter, null, null);
    }

    /** Defines a field that holds a list: short for {@code item(codec.list(), getter)}. */
    public static <R, E extends @Nullable Object> Field<R, List<E>> items(
            DssCodec<E> codec, Function<? super R, ? extends List<E>> getter) {
        return item(codec.list(), getter);
    }

    /**
     * Defines a field that was added to a message that is {@linkplain #named named} or {@linkplain MessageCodec#extensible extensible}, with
     * the value that it gets when an older writer leaves it out. Each message gets a copy of its own, made by packing and
     * unpacking it with exact reals, unless the value is null or immutable.
     *
     * @throws IllegalArgumentException if it is mutable, and the codec cannot copy it
     */
    public static <R, F extends @Nullable Object> Field<R, F> item(
            DssCodec<F> codec, Function<? super R, ? extends F> getter, F ifMissing) {
        return new Field<>(codec, getter, Defaults.of(codec, ifMissing), null);
    }

    /**
     * Returns this field with a name, and the names that it had before. If all of a message's fields have names, its versions
     * meet by name, as those of a derived record do. Its bytes stay the same.
     */
    @CheckReturnValue
    public Field<R, F> named(String name, String... formerly) {
        return new Field<>(codec, getter, fallback, new Label(name, List.of(formerly)));
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The form's values are the message's.
    Product.Member member() {
        Function<Input, F> ifMissing = fallback != null || codec.none() == null ? fallback : in -> codec.none();
        return Product.Member.of(
                Objects.requireNonNull(label),
                codec.formAsPart(),
                record -> getter.apply((R) record),
                ifMissing == null ? null : source -> ifMissing.apply(((InputSource) source).in));
    }

    void write(Output out, R record) {
        codec.write(out, getter.apply(record));
    }
}
