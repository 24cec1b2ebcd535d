package org.dssflux.codec.sync;

import io.netty.buffer.ByteBuf;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;

/**
 * Turns each of a topic's values into a buffer of its own. Not thread-safe.
 *
 * @param <T> the values
 */
public final class FrameEncoder<T> {
    private final Packer<T> packer;

    /** Creates an encoder. {@link FrameOptions#withFramesSplit} has no effect on it. */
    public FrameEncoder(Topic<T> topic, FrameOptions options) {
        this.packer = new Packer<>(topic, options);
    }

    /**
     * Returns a value's frame, which the caller must release. After an exception it can go on with the next value.
     *
     * @throws DssException if the value is larger than a frame may be
     * @throws IllegalArgumentException if its type cannot hold it
     */
    public ByteBuf encode(T value) {
        packer.add(value);
        return packer.takeAll();
    }
}
