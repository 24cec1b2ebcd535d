package org.dssflux.codec.sync;

import io.netty.buffer.ByteBuf;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;

/**
 * Turns a topic's values into buffers of whole frames. Not thread-safe.
 *
 * @param <T> the values
 */
public final class FrameEncoder<T> {
    private final Packer<T> packer;

    /** Creates an encoder. {@link FrameOptions#withFramesSplit} has no effect on it. */
    public FrameEncoder(Topic<T> topic, FrameOptions options) {
        this.packer = Packer.standingAlone(topic, options);
    }

    /** Adds a value and takes its frame, which the caller must release. */
    public ByteBuf encode(T value) {
        add(value);
        return take();
    }

    /**
     * Keeps a value's bytes for {@link #take}. Values that are taken together share a frame where the topic allows it. After an
     * exception nothing of this value is kept, and it can go on with the next.
     *
     * @throws DssException if the value is larger than a frame may be
     * @throws IllegalArgumentException if its type cannot hold it
     */
    public void add(T value) {
        packer.add(value);
    }

    /** Returns the number of bytes that {@link #take} would give. */
    public int pending() {
        return packer.pending();
    }

    /** Returns the frames of the values that have been added, which the caller must release. */
    public ByteBuf take() {
        return packer.takeAll();
    }
}
