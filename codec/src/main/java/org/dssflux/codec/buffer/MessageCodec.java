package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A codec for a record. {@link #of(Class)} derives one from the record's class. A hand-written one lists its fields, each of which
 * is one or more items, in the order in which a C program would pack and unpack them:
 *
 * <pre>{@code
 * record Heartbeat(ProcessName from, long sequence, List<String> notes) {}
 *
 * MessageCodec<Heartbeat> HEARTBEAT = MessageCodec.of(Heartbeat::new,
 *         item(NAME, Heartbeat::from), item(UINT64, Heartbeat::sequence), items(STRING, Heartbeat::notes));
 * }</pre>
 *
 * <p>If the record's constructor throws, reading fails with a {@link DssFormatException}.
 *
 * @param <T> the record
 */
@SuppressWarnings({"unchecked", "NullAway"}) // Value i was read by field i's codec, so it has that field's type.
@CheckReturnValue
public abstract sealed class MessageCodec<T> extends DssCodec<T> permits RecordCodec, FormCodec {
    MessageCodec() {}

    /**
     * Derives the codec of a record, a sealed interface, or any other type that a component may have. {@link Derivation} takes
     * codecs for further types.
     *
     * @throws IllegalArgumentException with the path and the cure, if a part of it is not supported
     */
    public static <T> MessageCodec<T> of(Class<T> type) {
        return Derivation.defaults().of(type);
    }

    /** As {@link #of(Class)}, for a module that does not open its records: pass its {@code MethodHandles.lookup()}. */
    public static <T> MessageCodec<T> of(Class<T> type, MethodHandles.Lookup lookup) {
        return Derivation.defaults().withLookup(lookup).of(type);
    }

    private static <T> MessageCodec<T> create(List<Field<T, ?>> fields, Function<@Nullable Object[], T> constructor) {
        return new RecordCodec<>(fields, constructor, false, Reals.EXACT);
    }

    /**
     * Returns the form for rolling upgrades, which wraps each message in a BUFFER. A reader skips trailing
     * fields that it does not know, and gives missing ones their defaults. So add fields only at the end.
     *
     * @throws IllegalStateException for a derived codec, whose versions meet by name
     */
    public abstract MessageCodec<T> extensible();

    /**
     * Returns this codec with its own way of writing reals. Without one, a hand-written codec is {@linkplain Reals#EXACT exact},
     * and a derived one does as its topic or writer says.
     */
    public abstract MessageCodec<T> withReals(Reals reals);

    /**
     * Returns a registered type whose values are these messages, so that many share an item or a frame. Its schema is
     * the name followed by this codec's.
     */
    public DssType<T> asType(int id, String name) {
        return UserTypes.of(id, name, this);
    }

    /** Defines a message of any number of fields, whose constructor looks each one up. */
    public static <T> MessageCodec<T> of(List<Field<T, ?>> fields, Function<Values<T>, T> constructor) {
        List<Field<T, ?>> copy = List.copyOf(fields);
        return create(copy, values -> constructor.apply(new Values<>(copy, values)));
    }

    /** Defines a message without fields. */
    public static <T> MessageCodec<T> of(Supplier<T> constructor) {
        return create(List.of(), values -> constructor.get());
    }

    /** Defines a message of one field. */
    public static <T, A extends @Nullable Object> MessageCodec<T> of(Function<A, T> constructor, Field<T, A> a) {
        return create(List.of(a), v -> constructor.apply((A) v[0]));
    }

    /** Defines a message of two fields. */
    public static <T, A extends @Nullable Object, B extends @Nullable Object> MessageCodec<T> of(
            BiFunction<A, B, T> constructor, Field<T, A> a, Field<T, B> b) {
        return create(List.of(a, b), v -> constructor.apply((A) v[0], (B) v[1]));
    }

    /** Defines a message of three fields. */
    public static <T, A extends @Nullable Object, B extends @Nullable Object, C extends @Nullable Object>
            MessageCodec<T> of(Constructors.Of3<A, B, C, T> constructor, Field<T, A> a, Field<T, B> b, Field<T, C> c) {
        return create(List.of(a, b, c), v -> constructor.apply((A) v[0], (B) v[1], (C) v[2]));
    }

    /** Defines a message of four fields. */
    public static <
                    T,
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object>
            MessageCodec<T> of(
                    Constructors.Of4<A, B, C, D, T> constructor,
                    Field<T, A> a,
                    Field<T, B> b,
                    Field<T, C> c,
                    Field<T, D> d) {
        return create(List.of(a, b, c, d), v -> constructor.apply((A) v[0], (B) v[1], (C) v[2], (D) v[3]));
    }

    /** Defines a message of five fields. */
    public static <
                    T,
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    E extends @Nullable Object>
            MessageCodec<T> of(
                    Constructors.Of5<A, B, C, D, E, T> constructor,
                    Field<T, A> a,
                    Field<T, B> b,
                    Field<T, C> c,
                    Field<T, D> d,
                    Field<T, E> e) {
        return create(List.of(a, b, c, d, e), v -> constructor.apply((A) v[0], (B) v[1], (C) v[2], (D) v[3], (E) v[4]));
    }

    /** Defines a message of six fields. */
    public static <
                    T,
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    E extends @Nullable Object,
                    F extends @Nullable Object>
            MessageCodec<T> of(
                    Constructors.Of6<A, B, C, D, E, F, T> constructor,
                    Field<T, A> a,
                    Field<T, B> b,
                    Field<T, C> c,
                    Field<T, D> d,
                    Field<T, E> e,
                    Field<T, F> f) {
        return create(
                List.of(a, b, c, d, e, f),
                v -> constructor.apply((A) v[0], (B) v[1], (C) v[2], (D) v[3], (E) v[4], (F) v[5]));
    }

    /** Defines a message of seven fields. */
    public static <
                    T,
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    E extends @Nullable Object,
                    F extends @Nullable Object,
                    G extends @Nullable Object>
            MessageCodec<T> of(
                    Constructors.Of7<A, B, C, D, E, F, G, T> constructor,
                    Field<T, A> a,
                    Field<T, B> b,
                    Field<T, C> c,
                    Field<T, D> d,
                    Field<T, E> e,
                    Field<T, F> f,
                    Field<T, G> g) {
        return create(
                List.of(a, b, c, d, e, f, g),
                v -> constructor.apply((A) v[0], (B) v[1], (C) v[2], (D) v[3], (E) v[4], (F) v[5], (G) v[6]));
    }

    /** Defines a message of eight fields. */
    public static <
                    T,
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    E extends @Nullable Object,
                    F extends @Nullable Object,
                    G extends @Nullable Object,
                    H extends @Nullable Object>
            MessageCodec<T> of(
                    Constructors.Of8<A, B, C, D, E, F, G, H, T> constructor,
                    Field<T, A> a,
                    Field<T, B> b,
                    Field<T, C> c,
                    Field<T, D> d,
                    Field<T, E> e,
                    Field<T, F> f,
                    Field<T, G> g,
                    Field<T, H> h) {
        return create(
                List.of(a, b, c, d, e, f, g, h),
                v -> constructor.apply((A) v[0], (B) v[1], (C) v[2], (D) v[3], (E) v[4], (F) v[5], (G) v[6], (H) v[7]));
    }

    /**
     * The fields of one message that has been read.
     *
     * @param <T> the record
     */
    public static final class Values<T> {
        private final List<Field<T, ?>> fields;
        private final @Nullable Object[] values;

        private Values(List<Field<T, ?>> fields, @Nullable Object[] values) {
            this.fields = fields;
            this.values = values;
        }

        /** Returns the value of one of the codec's own fields. */
        public <F extends @Nullable Object> F get(Field<T, F> field) {
            int index = fields.indexOf(field);
            if (index < 0) {
                throw new IllegalArgumentException("that field is not one of this codec's");
            }
            return (F) values[index];
        }
    }
}
