package org.dssflux.transport.spring.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Decoder;
import org.springframework.core.codec.DecodingException;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.util.MimeType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads what {@link DssfluxEncoder} writes, also from another version of a record. Bad bytes give a {@link DecodingException}. Thread-safe. */
public final class DssfluxDecoder implements Decoder<Object> {
    private final BodyTopics topics;
    private final FrameOptions limits;

    /** Creates a decoder of the types that this derives codecs for, which keeps each value within these options' limits. */
    public DssfluxDecoder(Derivation derivation, FrameOptions limits) {
        this.topics = new BodyTopics(derivation);
        this.limits = limits;
    }

    @Override
    public boolean canDecode(ResolvableType type, @Nullable MimeType mimeType) {
        return BodyTopics.takes(type, mimeType);
    }

    @Override
    public Flux<Object> decode(
            Publisher<DataBuffer> body,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        return Flux.defer(() -> Flux.from(body)
                .map(DssfluxDecoder::unwrap)
                .doOnDiscard(DataBuffer.class, DataBufferUtils::release)
                .transform(DssFlux.decode(topics.of(type), limits))
                .onErrorMap(DssException.class, e -> new DecodingException(String.valueOf(e.getMessage()), e)));
    }

    @Override
    public Mono<Object> decodeToMono(
            Publisher<DataBuffer> body,
            ResolvableType type,
            @Nullable MimeType mimeType,
            @Nullable Map<String, Object> hints) {
        return decode(body, type, mimeType, hints).reduce((first, second) -> {
            throw new DecodingException("expected one value in the body, found several; read it as a Flux");
        });
    }

    private static ByteBuf unwrap(DataBuffer buffer) {
        if (buffer instanceof NettyDataBuffer netty) {
            return netty.getNativeBuffer();
        }
        try {
            byte[] bytes = new byte[buffer.readableByteCount()];
            buffer.read(bytes);
            return Unpooled.wrappedBuffer(bytes);
        } finally {
            DataBufferUtils.release(buffer);
        }
    }

    @Override
    public List<MimeType> getDecodableMimeTypes() {
        return List.of(DssfluxEncoder.MEDIA_TYPE);
    }
}
