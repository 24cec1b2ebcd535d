package org.dssflux.codec.records;

import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameDecoder;

/** Takes values through bytes, without the operators. */
final class Trips {
    static final FrameOptions COMPACT = LENGTH.withEncoding(Encoding.COMPACT);

    private Trips() {}

    static <T> List<T> decode(byte[] bytes, Topic<T> topic, FrameOptions options, int... cuts) {
        FrameDecoder<T> decoder = new FrameDecoder<>(topic, options);
        List<T> values = new ArrayList<>();
        for (int i = 0; i <= cuts.length; i++) {
            int from = i == 0 ? 0 : cuts[i - 1];
            ByteBuf piece = Unpooled.wrappedBuffer(bytes, from, (i == cuts.length ? bytes.length : cuts[i]) - from);
            for (T value = decoder.next(piece); value != null; value = decoder.next(piece)) {
                values.add(value);
            }
        }
        for (T value = decoder.finish(); value != null; value = decoder.finish()) {
            values.add(value);
        }
        return values;
    }

    /** Returns what one codec reads from a file in which another has written a value. */
    static <W, R> R across(DssCodec<W> writer, W value, DssCodec<R> reader, Encoding encoding) {
        byte[] file = Streams.encode(
                List.of(value, value),
                Topic.of("t", writer),
                OOB.withSchemaFrame().withEncoding(encoding));
        return decode(file, Topic.of("t", reader), OOB).get(1);
    }

    @SuppressWarnings("unchecked")
    static <W, R> R across(W value, Class<R> reader, Encoding encoding) {
        return across(MessageCodec.of((Class<W>) value.getClass()), value, MessageCodec.of(reader), encoding);
    }
}
