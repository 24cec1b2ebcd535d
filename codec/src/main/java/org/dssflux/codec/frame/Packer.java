package org.dssflux.codec.frame;

import io.netty.buffer.ByteBuf;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.value.Bytes;

/**
 * Packs a topic's values into frames and hands them out in chunks. A frame's length is filled in once it is
 * built, so a value that is too large or cannot be written leaves nothing behind. Not thread-safe.
 *
 * @param <T> the values
 */
public final class Packer<T> {
    /** The size at which a chunk counts as full. */
    public static final int CHUNK_BYTES = 16 * 1024;

    private static final int NO_FRAME = -1;
    private static final int NO_VALUE = -1;
    private static final byte[] NO_BYTES = {};

    private final Topic<T> topic;
    private final FrameOptions options;
    private final DssWriter writer;
    private final Bytes header;
    private final int lengthAt;

    /** Where the payload of the frame that takes further values starts. */
    private int payloadStart = NO_FRAME;

    /** Bytes at the writer's start that have been handed out. */
    private int taken;

    /** Where the last value starts, until it is handed out or taken back. */
    private int lastStart = NO_VALUE;

    private int payloadStartBeforeLast;

    /** Creates a packer that holds no memory until it is used. */
    public Packer(Topic<T> topic, FrameOptions options) {
        this.topic = topic;
        this.options = options;
        this.writer = new DssWriter(topic.mode(), topic.reals);
        this.lengthAt = options.framing == Framing.OOB ? FrameHeader.LENGTH_AT : 0;
        this.header = headerBytes(
                new FrameHeader(FrameType.USER, options.origin, options.destination, topic.tag(), 0, "", 0));
    }

    private Bytes headerBytes(FrameHeader fields) {
        return Bytes.copyOf(
                options.framing == Framing.OOB
                        ? fields.toBytes(options.nameOrder)
                        : new byte[options.framing.headerBytes]);
    }

    /**
     * Packs one value, or throws and stays as it was.
     *
     * @throws DssException if the value is larger than a frame may be
     * @throws IllegalArgumentException if its type cannot hold it
     */
    public void add(T value) {
        int before = writer.size();
        int frameBefore = payloadStart;
        try {
            pack(value);
        } catch (Throwable failure) {
            writer.truncate(before);
            payloadStart = frameBefore;
            throw failure;
        }
        lastStart = before;
        payloadStartBeforeLast = frameBefore;
    }

    /** Takes back the last value that was added. Nothing may have been handed out since. */
    public void undo() {
        if (lastStart == NO_VALUE) {
            throw new IllegalStateException("there is no value to take back");
        }
        writer.truncate(lastStart);
        payloadStart = payloadStartBeforeLast;
        lastStart = NO_VALUE;
    }

    /** Packs into this array from index 0, until it is too small. Nothing may be pending. */
    public void use(byte[] array) {
        if (pending() > 0) {
            throw new IllegalStateException(pending() + " bytes are still pending");
        }
        restart(array);
    }

    /** Ends the current frame and gives up the array, whose pending bytes start at index 0. The packer then holds no memory. */
    public ByteBuffer handOver() {
        closeFrame();
        if (taken > 0) {
            writer.dropFirst(taken);
        }
        int length = writer.size();
        return ByteBuffer.wrap(restart(NO_BYTES), 0, length);
    }

    private byte[] restart(byte[] array) {
        taken = 0;
        payloadStart = NO_FRAME;
        lastStart = NO_VALUE;
        return writer.swap(array);
    }

    private void pack(T value) {
        int before = writer.size();
        boolean sharesFrame = payloadStart != NO_FRAME;
        write(value);
        int payloadBytes = writer.size() - payloadStart;
        if (payloadBytes > options.maxFrameBytes) {
            writer.truncate(before);
            packOversized(value, sharesFrame, payloadBytes);
        } else if (topic.onePerFrame) {
            closeFrame();
        }
    }

    private void packOversized(T value, boolean sharedFrame, int payloadBytes) {
        if (sharedFrame) {
            // It may still fit a frame of its own.
            closeFrame();
            pack(value);
        } else if (topic.sliced && Array.getLength(value) > 1) {
            payloadStart = NO_FRAME;
            packInParts(value, payloadBytes / options.maxFrameBytes + 1);
        } else {
            throw new DssException("a message of " + payloadBytes + " bytes on " + topic
                    + " exceeds the frame limit of " + options.maxFrameBytes + topic.cureForSize());
        }
    }

    @SuppressWarnings("unchecked") // A part has the array's own class.
    private void packInParts(T array, int parts) {
        int length = Array.getLength(array);
        int most = (length - 1) / parts + 1;
        for (long from = 0; from < length; from += most) {
            int count = (int) Math.min(most, length - from);
            T part = (T) Array.newInstance(array.getClass().componentType(), count);
            System.arraycopy(array, (int) from, part, 0, count);
            pack(part);
        }
    }

    private void write(T value) {
        DssCodec<T> codec = topic.codec;
        if (codec == null) {
            Frame frame = (Frame) value;
            if (!topic.isAnyTag() && frame.tag() != topic.tag()) {
                throw new IllegalArgumentException("expected " + topic + ", found " + frame);
            }
            openFrame(headerBytes(frame.header()));
            writer.write(DssTypes.REST, frame.payload());
            return;
        }
        if (payloadStart == NO_FRAME) {
            openFrame(header);
        }
        writer.write(codec, value);
    }

    private void openFrame(Bytes start) {
        payloadStart = writer.write(DssTypes.REST, start).size();
    }

    private void closeFrame() {
        if (payloadStart != NO_FRAME && options.framing != Framing.NONE) {
            writer.setInt(payloadStart - header.size() + lengthAt, writer.size() - payloadStart);
        }
        payloadStart = NO_FRAME;
    }

    /** Returns the number of bytes that are waiting to be taken. */
    public int pending() {
        return writer.size() - taken;
    }

    /** Ends the current frame and returns the next chunk, which the caller must release. */
    public ByteBuf take() {
        closeFrame();
        int length = options.splitsFrames ? Math.min(pending(), CHUNK_BYTES) : pending();
        ByteBuf chunk = options.allocator().buffer(length);
        writer.copyTo(chunk, taken, length);
        taken += length;
        lastStart = NO_VALUE;
        if (pending() < CHUNK_BYTES) {
            writer.dropFirst(taken);
            taken = 0;
        }
        return chunk;
    }
}
