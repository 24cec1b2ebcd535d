package org.dssflux.transport.feed;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;

/** Packs values into blocks, each of which can be read alone. Not thread-safe. */
final class BlockPacker<T> {
    private static final int FULL_BYTES = 16 * 1024;
    private static final int FULL_VALUES = 1000;

    /** A block that ends with such a value still fits a default frame, on the wire and in the log. */
    private static final int MAX_VALUE_BYTES = FrameOptions.defaults().maxFrameBytes() - 2 * FULL_BYTES;

    private final Format format;
    private final Packer<T> packer;
    private int count;

    BlockPacker(Topic<T> topic) {
        checkCountable(topic);
        FrameOptions options = FrameOptions.defaults().withMaxFrameBytes(MAX_VALUE_BYTES);
        if (isOfFrames(topic)) {
            this.format = Format.ofFrames(topic.tag());
            this.packer = new Packer<>(topic, options);
        } else {
            Encoding encoding = topic.prefersCompact() ? Encoding.COMPACT : Encoding.DSS;
            this.format = new Format(
                    topic.tag(), SchemaFrame.of(topic, encoding).toFrame().payload());
            this.packer =
                    new Packer<>(topic, options.withFraming(Framing.LENGTH).withEncoding(encoding));
        }
    }

    /** Values are numbered, so a reader must find as many as were written. */
    static void checkCountable(Topic<?> topic) {
        if (topic.hasSlices()) {
            throw new IllegalArgumentException("feeds and logs count whole values, so " + topic
                    + " cannot be withSlices(); send each slice as an array of its own");
        }
    }

    static boolean isOfFrames(Topic<?> topic) {
        return topic.schema().equals("*");
    }

    static <T> List<ValueBlock> pack(Topic<T> topic, List<? extends T> values, long first, long millis) {
        BlockPacker<T> packer = new BlockPacker<>(topic);
        List<ValueBlock> blocks = new ArrayList<>();
        long end = first;
        for (T value : values) {
            packer.add(value);
            end++;
            if (packer.isFull() || end == first + values.size()) {
                blocks.add(packer.take(end, millis));
            }
        }
        return blocks;
    }

    /** Packs a value, or throws and stays as it was. */
    void add(T value) {
        packer.add(value);
        count++;
    }

    int count() {
        return count;
    }

    boolean isFull() {
        return count >= FULL_VALUES || packer.pending() >= FULL_BYTES;
    }

    /** Returns the values that were added, of which the last comes just before position {@code end}. */
    ValueBlock take(long end, long millis) {
        boolean isBusy = isFull();
        packer.startAfresh();
        ByteBuffer bytes = packer.handOver();
        ValueBlock block = new ValueBlock(
                format, end - count, count, millis, Bytes.copyOf(bytes.array(), bytes.arrayOffset(), bytes.limit()));
        if (isBusy && bytes.capacity() <= 4 * FULL_BYTES) {
            packer.use(bytes.array());
        }
        count = 0;
        return block;
    }
}
