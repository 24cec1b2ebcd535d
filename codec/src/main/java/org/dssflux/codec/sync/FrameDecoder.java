package org.dssflux.codec.sync;

import io.netty.buffer.ByteBuf;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * Turns bytes that are cut anywhere into a topic's values. What it holds is on the heap, so there is nothing to release.
 * After an exception it is of no further use. Not thread-safe.
 *
 * @param <T> the values
 */
public final class FrameDecoder<T> {
    private final Unpacker<T> unpacker;

    /** Creates a decoder at the start of a stream. */
    public FrameDecoder(Topic<T> topic, FrameOptions options) {
        this.unpacker = Unpacker.obeyingSchemaFrames(topic, options);
    }

    /**
     * Returns the next value, or null once {@code input} is used up and more bytes are needed. It borrows the buffer and
     * moves its reader index. Call it again with the same buffer until it gives null.
     *
     * @throws DssFormatException if the bytes are bad
     */
    public @Nullable T next(ByteBuf input) {
        return unpacker.next(input);
    }

    /**
     * Says that the input has ended, and returns a value that only the end could complete. Call it until it gives null.
     *
     * @throws DssFormatException if the input ended inside a frame or a value
     */
    public @Nullable T finish() {
        return unpacker.finish();
    }
}
