package org.dssflux.transport.feed;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.codec.DssException;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;
import org.jspecify.annotations.Nullable;

/**
 * Reads blocks as the values of a topic, whichever version of it wrote them. Each method throws a {@link DssException} if the topic
 * cannot read a block. Not thread-safe.
 */
final class BlockUnpacker<T> {
    private final Topic<T> topic;

    /** The last block's format and how to read it, since the next is likely the same. */
    private @Nullable Format format;

    private @Nullable Supplier<Unpacker<T>> unpackers;
    private @Nullable Unpacker<T> ofFrames;

    BlockUnpacker(Topic<T> topic) {
        this.topic = topic;
    }

    static Optional<SchemaFrame> schemaOf(Format format) {
        if (format.isFrames()) {
            return Optional.empty();
        }
        return Optional.of(SchemaFrame.from(Frame.of(Topic.RESERVED_TAG, format.schema()))
                .filter(schema -> schema.tag() == format.tag() && schema.tag() != Topic.RESERVED_TAG)
                .orElseThrow(() -> new DssException("expected the schema of a batch's tag, found something else")));
    }

    /** As {@link #unpack}, for a log's blocks in their order, where one frame may be the schema of later ones. */
    void unpackNext(ValueBlock block, Consumer<? super T> each) {
        if (!block.format().isFrames() || topic.isAnyTag()) {
            unpack(block, each);
            return;
        }
        if (ofFrames == null) {
            ofFrames = forFrames();
        }
        drain(ofFrames, block, each);
    }

    /** Passes on the values that are on the topic's tag. */
    void unpack(ValueBlock block, Consumer<? super T> each) {
        Format written = block.format();
        if (!written.isFrames() && !topic.isAnyTag() && written.tag() != topic.tag()) {
            return;
        }
        if (unpackers == null || !written.equals(format)) {
            unpackers = schemaOf(written).map(this::forValues).orElse(this::forFrames);
            format = written;
        }
        Unpacker<T> unpacker = unpackers.get();
        long count = drain(unpacker, block, each);
        for (T value = unpacker.finish(); value != null; value = unpacker.finish()) {
            each.accept(value);
            count++;
        }
        // A frame may hold any number of values, and frames of other tags are passed over.
        boolean countsAlike = written.tag() == topic.tag() && written.isFrames() == BlockPacker.isOfFrames(topic);
        if (countsAlike && count != block.count()) {
            throw new DssException("expected a batch of " + block.count() + " values, found " + count);
        }
    }

    private static <T> long drain(Unpacker<T> unpacker, ValueBlock block, Consumer<? super T> each) {
        ByteBuf body = Unpooled.wrappedBuffer(block.body().toArray());
        long count = 0;
        for (T value = unpacker.next(body); value != null; value = unpacker.next(body)) {
            each.accept(value);
            count++;
        }
        return count;
    }

    private Unpacker<T> forFrames() {
        return Unpacker.obeyingSchemaFrames(topic, FrameOptions.defaults().withOtherFramesSkipped());
    }

    @SuppressWarnings("unchecked") // Only a topic of frames has any tag.
    private Supplier<Unpacker<T>> forValues(SchemaFrame written) {
        if (!written.name().isEmpty() && !topic.name().orElse(written.name()).equals(written.name())) {
            throw new SchemaMismatchException("expected " + topic + ", found topic \""
                    + Text.printable(Text.truncate(written.name(), 255)) + "\" on the same tag");
        }
        Topic<T> reader = (topic.isAnyTag() ? (Topic<T>) Topic.frames(written.tag()) : topic).withMode(written.mode());
        FrameOptions options = FrameOptions.defaults()
                .withFraming(Framing.LENGTH)
                .withEncoding(written.encoding())
                .withWriterSchema(written.schema());
        return () -> new Unpacker<>(reader, options);
    }
}
