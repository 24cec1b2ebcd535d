package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Wire;

/** Gathers signals and slices of many streams for one write. */
final class FrameWriter {
    /** The most bytes of a stream in one frame. */
    static final int SLICE_BYTES = 16 * 1024;

    /** A write ends at about this size. The kernel works in packets of nearly 64 KiB, and an eighth slice would start a third. */
    static final int BATCH_BYTES = 7 * SLICE_BYTES;

    /** A slice and a few signals. It is also the most that Netty's allocator pools when the heap is small. */
    private static final int PART_BYTES = SLICE_BYTES + 512;

    private static final int SMALL_PART_BYTES = 1024;

    final SentSchemas schemas = new SentSchemas(this);
    private final Session session;
    private final ByteBufAllocator allocator;
    private final DssWriter scratch = new DssWriter();
    private final List<ByteBuf> parts = new ArrayList<>();
    private int size;
    private long sliceBytes;

    FrameWriter(Session session) {
        this.session = session;
        this.allocator = session.environment.allocator;
    }

    void signal(Signal signal) {
        Bytes payload = Signals.write(scratch, signal);
        startFrame(Topic.RESERVED_TAG, 0, payload.size()).writeBytes(payload.toArray());
    }

    void slice(int stream, int tag, ByteQueue bytes, long offset, int length) {
        bytes.copyTo(startFrame(tag, stream, length), offset, length);
        sliceBytes += length;
    }

    private ByteBuf startFrame(int tag, int sequence, int length) {
        int frameBytes = FrameHeader.BYTES + length;
        if (parts.isEmpty() || parts.get(parts.size() - 1).writableBytes() < frameBytes) {
            parts.add(allocator.ioBuffer(
                    size + frameBytes <= SMALL_PART_BYTES ? SMALL_PART_BYTES : Math.max(PART_BYTES, frameBytes)));
        }
        size += frameBytes;
        Ends ends = session.ends;
        return parts.get(parts.size() - 1)
                .writeBytes(ends.userHeader(tag, sequence, length).toBytes(ends.nameOrder()));
    }

    /** Returns the bytes gathered for the next write. */
    int size() {
        return size;
    }

    /** Returns the bytes of all the slices that it has ever taken. */
    long sliceBytes() {
        return sliceBytes;
    }

    /** Hands what was gathered to the wire, and tells whether there was anything. */
    boolean flush(Wire wire) {
        if (parts.isEmpty()) {
            return false;
        }
        ByteBuf batch = parts.size() == 1
                ? parts.get(0)
                : allocator.compositeDirectBuffer(parts.size()).addComponents(true, parts);
        parts.clear();
        size = 0;
        session.write(wire, batch, null);
        return true;
    }
}
