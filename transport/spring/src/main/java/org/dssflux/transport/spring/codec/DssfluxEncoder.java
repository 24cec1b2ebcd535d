package org.dssflux.transport.spring.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameEncoder;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.MediaType;
import org.springframework.http.codec.HttpMessageEncoder;
import org.springframework.util.MimeType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes values as a body of type {@value #MEDIA_TYPE_VALUE}: their schema and then their frames, as in a recording. Thread-safe. */
public final class DssfluxEncoder implements HttpMessageEncoder<Object> {
    /** The media type, for {@code produces} and {@code consumes}. */
    public static final String MEDIA_TYPE_VALUE = "application/x-dssflux";

    /** The media type, for {@code accept} and {@code contentType}. */
    public static final MediaType MEDIA_TYPE = MediaType.parseMediaType(MEDIA_TYPE_VALUE);

    private final BodyTopics topics;

    /** Creates an encoder of the types that this derives codecs for, such as {@link Derivation#defaults()}. */
    public DssfluxEncoder(Derivation derivation) {
        this.topics = new BodyTopics(derivation);
    }

    @Override
    public boolean canEncode(ResolvableType type, @Nullable MimeType mimeType) {
        return BodyTopics.takes(type, mimeType);
    }

    @Override
    public Flux<DataBuffer> encode(
            Publisher<?> values,
            DataBufferFactory buffers,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        if (values instanceof Mono<?> one) {
            // Spring takes a single buffer for a single value.
            return one.map(value -> encodeValue(value, buffers, type, mimeType, hints))
                    .flux();
        }
        // The schema waits for the first signal, so that an error before any value can still set the response's status.
        return Flux.<Object>from(values).switchOnFirst((first, all) -> {
            if (first.isOnError()) {
                return all.cast(DataBuffer.class);
            }
            Topic<Object> topic = topics.of(type);
            return all.transform(DssFlux.encode(topic, optionsFor(topic))).map(chunk -> wrap(chunk, buffers));
        });
    }

    @Override
    public DataBuffer encodeValue(
            Object value,
            DataBufferFactory buffers,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        Topic<Object> topic = topics.of(type);
        return wrap(new FrameEncoder<>(topic, optionsFor(topic)).encode(value), buffers);
    }

    private static FrameOptions optionsFor(Topic<?> topic) {
        return FrameOptions.defaults()
                .withSchemaFrame()
                .withEncoding(topic.prefersCompact() ? Encoding.COMPACT : Encoding.DSS);
    }

    private static DataBuffer wrap(ByteBuf chunk, DataBufferFactory buffers) {
        if (buffers instanceof NettyDataBufferFactory netty) {
            return netty.wrap(chunk);
        }
        try {
            return buffers.wrap(ByteBufUtil.getBytes(chunk));
        } finally {
            chunk.release();
        }
    }

    @Override
    public List<MimeType> getEncodableMimeTypes() {
        return List.of(MEDIA_TYPE);
    }

    /** Has each chunk flushed, so that a lone value leaves at once. */
    @Override
    public List<MediaType> getStreamingMediaTypes() {
        return List.of(MEDIA_TYPE);
    }
}
