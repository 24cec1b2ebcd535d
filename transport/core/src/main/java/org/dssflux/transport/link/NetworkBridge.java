package org.dssflux.transport.link;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the test kit replace a builder's network, which is no part of the builder's API. {@code OobBuilder} opens its side
 * as it is initialized, and so before there is a builder. It is an object here because its package uses this one.
 */
public final class NetworkBridge {
    private static @Nullable BiFunction<Object, UnaryOperator<Network>, Object> builders;

    private NetworkBridge() {}

    /** Opens the side of {@code OobBuilder}. */
    public static void open(BiFunction<Object, UnaryOperator<Network>, Object> side) {
        builders = side;
    }

    /** Returns an {@code OobBuilder} like this one, whose network is replaced or wrapped. */
    @SuppressWarnings("unchecked") // A builder's methods return its own type.
    public static <B> B rewire(B builder, UnaryOperator<Network> replacement) {
        return (B) Objects.requireNonNull(builders).apply(builder, replacement);
    }
}
