package org.dssflux.codec.bridge;

import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets later packages reach what exported classes keep package-private. Each of those classes opens its side as it is
 * initialized, and so before there is an instance to ask about. Arguments are objects because their packages use this one.
 */
public final class Bridge {
    /** The side of {@code DssCodec}. */
    public interface Codecs {
        /** Takes a {@code DssCodec}, a {@code Mode}, a {@code Reals}, an {@code Encoding}, and the reader's and the writer's {@code Schema}. */
        PayloadCodec payloads(
                Object codec,
                Object mode,
                Object reals,
                Object encoding,
                @Nullable Object own,
                @Nullable Object writer);

        /** Tells whether a {@code DssCodec} is sent in the compact encoding unless someone asks for DSS. */
        boolean prefersCompact(Object codec);
    }

    private static @Nullable Codecs codecs;
    private static @Nullable BiFunction<Object, Object, FrameFormat> topics;

    private Bridge() {}

    /** Opens the side of {@code DssCodec}. */
    public static void openCodecs(Codecs side) {
        codecs = side;
    }

    /** Opens the side of {@code Topic}. */
    public static void openTopics(BiFunction<Object, Object, FrameFormat> side) {
        topics = side;
    }

    /** Returns the side of {@code DssCodec}. */
    public static Codecs codecs() {
        return Objects.requireNonNull(codecs);
    }

    /** Takes a {@code Topic} and {@code FrameOptions}. */
    public static FrameFormat format(Object topic, Object options) {
        return Objects.requireNonNull(topics).apply(topic, options);
    }
}
