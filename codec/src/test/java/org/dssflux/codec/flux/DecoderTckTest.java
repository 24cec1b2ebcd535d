package org.dssflux.codec.flux;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import reactor.core.publisher.Flux;

public class DecoderTckTest extends PublisherVerification<Integer> {
    private static final Topic<Integer> NUMBERS = Topic.of(Streams.TAG, DssTypes.INT32);

    public DecoderTckTest() {
        super(new TestEnvironment(10_000, 20, 20), 500);
    }

    /** Each value comes in a frame of its own, cut inside the header and inside the value. */
    @Override
    public Publisher<Integer> createPublisher(long elements) {
        byte[] frame = Streams.frame(Streams.hex("00000001 00000007"));
        return Flux.<byte[]>generate(sink -> sink.next(frame))
                .take(elements)
                .concatMap(bytes -> Streams.pieces(bytes, 35))
                .transform(DssFlux.decode(NUMBERS));
    }

    @Override
    public Publisher<Integer> createFailedPublisher() {
        return Flux.<ByteBuf>error(new IOException("broken")).transform(DssFlux.decode(NUMBERS));
    }
}
