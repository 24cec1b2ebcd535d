package org.dssflux.transport.feed;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;

/** Reads blocks as the values of a topic, whichever version of it wrote them. Not thread-safe. */
final class BlockUnpacker<T> {
    private final Topic<T> topic;

    BlockUnpacker(Topic<T> topic) {
        this.topic = topic;
    }

    /** Throws a {@link DssException} if the topic cannot read the block. */
    void unpack(ValueBlock block, Consumer<? super T> each) {
        Format format = block.format();
        if (!format.isFrames() && !topic.isAnyTag() && format.tag() != topic.tag()) {
            return;
        }
        Unpacker<T> unpacker = unpackerFor(format);
        ByteBuf body = Unpooled.wrappedBuffer(block.body().toArray());
        long count = 0;
        for (T value = unpacker.next(body); value != null; value = unpacker.next(body)) {
            each.accept(value);
            count++;
        }
        for (T value = unpacker.finish(); value != null; value = unpacker.finish()) {
            each.accept(value);
            count++;
        }
        // A frame may hold any number of values, and frames of other tags are passed over.
        if (count != block.count()
                && format.tag() == topic.tag()
                && format.isFrames() == BlockPacker.isOfFrames(topic)) {
            throw new DssException("expected a batch of " + block.count() + " values, found " + count);
        }
    }

    private Unpacker<T> unpackerFor(Format format) {
        FrameOptions options = FrameOptions.defaults();
        return new Unpacker<>(
                topic, format.isFrames() ? options.withOtherFramesSkipped() : options.withFraming(Framing.LENGTH));
    }
}
