package org.dssflux.transport.spring.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.frame.Topic;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.InputStreamSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.MimeType;

/** Which bodies the codecs take, and the topic of each type. */
final class BodyTopics {
    /** These stand for a body's bytes as they are, and Spring has codecs for them. */
    private static final List<Class<?>> RAW =
            List.of(byte[].class, ByteBuffer.class, DataBuffer.class, InputStreamSource.class);

    private static final int MAX_TYPES = 1024;

    private final ConcurrentLruCache<ResolvableType, Topic<Object>> topics;

    @SuppressWarnings("unchecked") // It gets only values of the type that it was derived from.
    BodyTopics(Derivation derivation) {
        this.topics = new ConcurrentLruCache<>(
                MAX_TYPES,
                type -> Topic.of(
                        "body", (DssCodec<Object>) derivation.of(resolved(type).getType())));
    }

    /** The media type must be named, or these codecs would take the place of JSON wherever none is. */
    static boolean takes(ResolvableType type, @Nullable MimeType mimeType) {
        Class<?> plain = type.toClass();
        return mimeType != null
                && DssfluxEncoder.MEDIA_TYPE.equalsTypeAndSubtype(mimeType)
                && plain != Object.class
                && RAW.stream().noneMatch(raw -> raw.isAssignableFrom(plain));
    }

    Topic<Object> of(ResolvableType type) {
        return topics.get(type);
    }

    /** Replaces type variables, such as those of a controller's generic base class. */
    private static ResolvableType resolved(ResolvableType type) {
        if (!type.hasGenerics()) {
            return ResolvableType.forClass(type.toClass());
        }
        return ResolvableType.forClassWithGenerics(
                type.toClass(),
                Arrays.stream(type.getGenerics()).map(BodyTopics::resolved).toArray(ResolvableType[]::new));
    }
}
