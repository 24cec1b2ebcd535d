package org.dssflux.codec.buffer;

import org.jspecify.annotations.Nullable;

/** The shapes of the record constructors that {@link MessageCodec} takes. A reference such as {@code Point::new} fits. */
public final class Constructors {
    private Constructors() {}

    /** A constructor of three fields. */
    @FunctionalInterface
    public interface Of3<A extends @Nullable Object, B extends @Nullable Object, C extends @Nullable Object, T> {
        /** Builds the record. */
        T apply(A a, B b, C c);
    }

    /** A constructor of four fields. */
    @FunctionalInterface
    public interface Of4<
            A extends @Nullable Object,
            B extends @Nullable Object,
            C extends @Nullable Object,
            D extends @Nullable Object,
            T> {
        /** Builds the record. */
        T apply(A a, B b, C c, D d);
    }

    /** A constructor of five fields. */
    @FunctionalInterface
    public interface Of5<
            A extends @Nullable Object,
            B extends @Nullable Object,
            C extends @Nullable Object,
            D extends @Nullable Object,
            E extends @Nullable Object,
            T> {
        /** Builds the record. */
        T apply(A a, B b, C c, D d, E e);
    }

    /** A constructor of six fields. */
    @FunctionalInterface
    public interface Of6<
            A extends @Nullable Object,
            B extends @Nullable Object,
            C extends @Nullable Object,
            D extends @Nullable Object,
            E extends @Nullable Object,
            F extends @Nullable Object,
            T> {
        /** Builds the record. */
        T apply(A a, B b, C c, D d, E e, F f);
    }

    /** A constructor of seven fields. */
    @FunctionalInterface
    public interface Of7<
            A extends @Nullable Object,
            B extends @Nullable Object,
            C extends @Nullable Object,
            D extends @Nullable Object,
            E extends @Nullable Object,
            F extends @Nullable Object,
            G extends @Nullable Object,
            T> {
        /** Builds the record. */
        T apply(A a, B b, C c, D d, E e, F f, G g);
    }

    /** A constructor of eight fields. */
    @FunctionalInterface
    public interface Of8<
            A extends @Nullable Object,
            B extends @Nullable Object,
            C extends @Nullable Object,
            D extends @Nullable Object,
            E extends @Nullable Object,
            F extends @Nullable Object,
            G extends @Nullable Object,
            H extends @Nullable Object,
            T> {
        /** Builds the record. */
        T apply(A a, B b, C c, D d, E e, F f, G g, H h);
    }
}
