package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;

/** Gathers signals and slices of many streams into one buffer, for one write. */
final class FrameWriter {
    /** The most bytes of a stream in one frame. */
    static final int SLICE_BYTES = 16 * 1024;

    static final int BATCH_BYTES = 64 * 1024;

    private final Ends ends;
    private final ByteBufAllocator allocator;
    private final DssWriter scratch = new DssWriter();
    private @Nullable ByteBuf batch;

    FrameWriter(Ends ends, ByteBufAllocator allocator) {
        this.ends = ends;
        this.allocator = allocator;
    }

    void signal(Signal signal) {
        Signals.write(scratch.truncate(0), signal);
        scratch.copyTo(startFrame(Topic.RESERVED_TAG, 0, scratch.size()), 0, scratch.size());
    }

    void slice(int stream, int tag, ByteQueue bytes, int offset, int length) {
        bytes.copyTo(startFrame(tag, stream, length), offset, length);
    }

    private ByteBuf startFrame(int tag, int sequence, int length) {
        if (batch == null) {
            batch = allocator.ioBuffer(length < SLICE_BYTES ? length + 1024 : BATCH_BYTES + 1024);
        }
        return batch.writeBytes(ends.userHeader(tag, sequence, length).toBytes(ends.nameOrder()));
    }

    int size() {
        return batch == null ? 0 : batch.readableBytes();
    }

    /** Hands what was gathered to the wire, and tells whether there was anything. */
    boolean flush(Wire wire) {
        ByteBuf full = batch;
        batch = null;
        if (full != null) {
            wire.write(full, null);
        }
        return full != null;
    }
}
