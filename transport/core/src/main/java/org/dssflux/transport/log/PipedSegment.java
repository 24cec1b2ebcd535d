package org.dssflux.transport.log;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocks in segments that come as frames. It cannot look ahead to tell a torn end from damage, so a wrong checksum is
 * always an error. Not thread-safe.
 */
public final class PipedSegment {
    private final Path name;
    private final Definitions definitions = new Definitions();
    private long end;
    private long offset;

    /** Creates one whose errors give this name. */
    public PipedSegment(Path name) {
        this.name = name;
    }

    /** Takes the next frame, and returns its block if it has one. */
    public LogCursor.@Nullable Found next(Frame frame) throws DamageException {
        byte[] bytes = Arrays.copyOf(
                frame.header().toBytes(ByteOrder.LITTLE_ENDIAN),
                FrameHeader.BYTES + frame.payload().size());
        frame.payload().copyTo(bytes, FrameHeader.BYTES);
        long place = end;
        end += bytes.length;

        LogEntry entry = entryOf(frame.tag(), bytes, place);
        if (entry instanceof LogEntry.Head head) {
            offset = head.offset();
        }
        ValueBlock block = definitions.blockOf(entry, offset);
        if (block == null) {
            return null;
        }
        long start = offset;
        offset += block.count();
        return new LogCursor.Found(
                start, entry instanceof LogEntry.Batch batch ? batch.feed() : "", block, name, place);
    }

    private LogEntry entryOf(int tag, byte[] bytes, long place) throws DamageException {
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        if (tag != Topic.RESERVED_TAG
                || frame.limit() < Entries.LEAST_BYTES
                || frame.getLong(Entries.MAGIC_AT) != Entries.MAGIC) {
            return new LogEntry.Bare(tag, Bytes.copyOf(bytes));
        } else if (!Entries.isIntact(frame)) {
            throw new DamageException(name, place, "the checksum is wrong");
        }
        return definitions.parse(frame, name, place);
    }
}
