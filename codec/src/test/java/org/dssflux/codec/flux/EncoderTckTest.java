package org.dssflux.codec.flux;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import reactor.core.publisher.Flux;

public class EncoderTckTest extends PublisherVerification<ByteBuf> {
    public EncoderTckTest() {
        super(new TestEnvironment(10_000, 20, 20), 500);
    }

    /** Each value fills a chunk. The TCK releases nothing, so the chunks are left to the garbage collector. */
    @Override
    public Publisher<ByteBuf> createPublisher(long elements) {
        byte[] value = new byte[Packer.CHUNK_BYTES];
        return encode(Flux.<byte[]>generate(sink -> sink.next(value)).take(elements));
    }

    @Override
    public Publisher<ByteBuf> createFailedPublisher() {
        return encode(Flux.error(new IOException("broken")));
    }

    private static Flux<ByteBuf> encode(Flux<byte[]> values) {
        return values.transform(DssFlux.encode(
                Topic.of(Streams.TAG, DssTypes.BYTE_ARRAY),
                Streams.OOB.withAllocator(new UnpooledByteBufAllocator(false))));
    }
}
