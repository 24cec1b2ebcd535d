package org.dssflux.codec.buffer;

import java.util.List;
import java.util.function.Function;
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
    private final Function<? super R, ? extends F> getter;

    private Field(DssCodec<F> codec, Function<? super R, ? extends F> getter, @Nullable Function<Input, F> fallback) {
        this.codec = codec;
        this.getter = getter;
        this.fallback = fallback;
    }

    /** Defines a field of one value: a DSS type, an array, a nested record, an option. */
    public static <R, F extends @Nullable Object> Field<R, F> item(
            DssCodec<F> codec, Function<? super R, ? extends F> getter) {
        return new Field<>(codec, getter, null);
    }

    /** Defines a field that holds a list: short for {@code item(codec.list(), getter)}. */
    public static <R, E extends @Nullable Object> Field<R, List<E>> items(
            DssCodec<E> codec, Function<? super R, ? extends List<E>> getter) {
        return item(codec.list(), getter);
    }

    /**
     * Defines a field that was added to an {@linkplain MessageCodec#extensible extensible} message, with
     * the value that it gets when an older writer leaves it out. Each message gets a copy of its own, made by packing and
     * unpacking it with exact reals, unless the value is null or immutable.
     *
     * @throws IllegalArgumentException if it is mutable, and the codec cannot copy it
     */
    public static <R, F extends @Nullable Object> Field<R, F> item(
            DssCodec<F> codec, Function<? super R, ? extends F> getter, F ifMissing) {
        return new Field<>(codec, getter, Defaults.of(codec, ifMissing));
    }

    void write(Output out, R record) {
        codec.write(out, getter.apply(record));
    }
}
