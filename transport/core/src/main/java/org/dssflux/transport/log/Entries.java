package org.dssflux.transport.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;

/** The bytes of entries, as docs/formats.md gives them. */
final class Entries {
    static final int TAG_AT = 16;
    static final int LENGTH_AT = 24;
    static final int TYPE_AT = 28;
    static final int MAGIC_AT = FrameHeader.BYTES;
    static final int CHECKSUM_AT = MAGIC_AT + 8;
    static final int PLACE_AT = CHECKSUM_AT + 4;
    static final int SYNCED_AT = PLACE_AT + 8;
    static final int KIND_AT = SYNCED_AT + 8;

    /** The size of an entry that has no fields. */
    static final int LEAST_BYTES = KIND_AT + 1;

    /** A UINT8 item of 65, which is the frame's kind on the reserved tag, and "log" in ASCII. */
    static final long MAGIC = 0x00000001_41_6C6F67L;

    static final int SLOTS = 256;

    private static final int HEAD = 1;
    private static final int DEFINITION = 2;
    private static final int BATCH = 3;
    private static final int CLAIM = 4;
    private static final int RETIREMENT = 5;
    private static final int NOTE = 6;
    private static final int MARK = 7;

    private static final byte[] HEADER =
            Frame.of(Topic.RESERVED_TAG, Bytes.EMPTY).header().toBytes(ByteOrder.LITTLE_ENDIAN);

    private Entries() {}

    /** Appends the frame of an entry that will lie at {@code place}, in a file that is synced up to {@code synced}. */
    static void write(ByteBuf out, LogEntry entry, long place, long synced) {
        int start = out.writerIndex();
        out.writeBytes(HEADER).writeLong(MAGIC).writeInt(0).writeLong(place).writeLong(synced);
        writeFields(out, entry);
        int length = out.writerIndex() - start;
        out.setInt(start + LENGTH_AT, length - FrameHeader.BYTES);
        out.setInt(start + CHECKSUM_AT, checksum(out.array(), out.arrayOffset() + start, length));
    }

    /** Covers the whole frame, its header too, but for the checksum's own four bytes. */
    static int checksum(byte[] bytes, int start, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, start, CHECKSUM_AT);
        crc.update(bytes, start + PLACE_AT, length - PLACE_AT);
        return (int) crc.getValue();
    }

    /** Tells whether a whole frame is long enough for an entry, and has the right checksum. */
    static boolean isIntact(ByteBuffer frame) {
        return frame.capacity() >= LEAST_BYTES
                && frame.getInt(CHECKSUM_AT) == checksum(frame.array(), frame.arrayOffset(), frame.capacity());
    }

    private static void writeFields(ByteBuf out, LogEntry entry) {
        if (entry instanceof LogEntry.Head head) {
            out.writeByte(HEAD)
                    .writeLong(head.log().getMostSignificantBits())
                    .writeLong(head.log().getLeastSignificantBits())
                    .writeLong(head.offset())
                    .writeLong(head.epoch())
                    .writeInt(head.feeds().size());
            head.feeds().forEach((feed, standing) -> writeStanding(writeFeed(out, feed), standing));
            out.writeBytes(head.note().asByteBuffer());
        } else if (entry instanceof LogEntry.Definition definition) {
            Format format = definition.format();
            out.writeByte(DEFINITION).writeByte(definition.slot()).writeInt(format.tag());
            out.writeBytes(format.schema().asByteBuffer());
        } else if (entry instanceof LogEntry.Batch batch) {
            writeFeed(out.writeByte(BATCH), batch.feed()).writeByte(batch.slot());
            out.writeLong(batch.first()).writeInt(batch.count()).writeLong(batch.millis());
            out.writeBytes(batch.body().asByteBuffer());
        } else if (entry instanceof LogEntry.Claim claim) {
            writeStanding(writeFeed(out.writeByte(CLAIM), claim.feed()), claim.standing());
        } else if (entry instanceof LogEntry.Retirement retirement) {
            writeFeed(out.writeByte(RETIREMENT), retirement.feed());
        } else if (entry instanceof LogEntry.Note note) {
            out.writeByte(NOTE).writeBytes(note.bytes().asByteBuffer());
        } else if (entry instanceof LogEntry.Mark) {
            out.writeByte(MARK);
        } else {
            throw new IllegalArgumentException("a log writes no bare frames");
        }
    }

    private static ByteBuf writeFeed(ByteBuf out, String feed) {
        byte[] text = feed.getBytes(UTF_8);
        return out.writeByte(text.length).writeBytes(text);
    }

    private static void writeStanding(ByteBuf out, Standing standing) {
        out.writeLong(standing.epoch()).writeLong(standing.position()).writeLong(standing.millis());
    }

    /** Returns the one entry as it would lie at {@code place}. */
    static ByteBuffer bytesOf(LogEntry entry, long place, long synced) {
        ByteBuf out = Unpooled.buffer();
        write(out, entry, place, synced);
        return out.nioBuffer();
    }

    /**
     * Parses a frame whose checksum is right.
     *
     * @throws IllegalArgumentException if its kind is unknown
     * @throws java.nio.BufferUnderflowException if it is too short for its kind
     */
    static LogEntry parse(ByteBuffer frame) {
        ByteBuffer in = frame.position(KIND_AT);
        int kind = in.get() & 0xFF;
        return switch (kind) {
            case HEAD -> head(in);
            case DEFINITION -> new LogEntry.Definition(in.get() & 0xFF, new Format(in.getInt(), rest(in)));
            case BATCH ->
                new LogEntry.Batch(feed(in), in.get() & 0xFF, in.getLong(), in.getInt(), in.getLong(), rest(in));
            case CLAIM -> new LogEntry.Claim(feed(in), standing(in));
            case RETIREMENT -> new LogEntry.Retirement(feed(in));
            case NOTE -> new LogEntry.Note(rest(in));
            case MARK -> new LogEntry.Mark();
            default ->
                throw new IllegalArgumentException("an entry of kind " + kind + " needs a later version of dssflux");
        };
    }

    private static LogEntry head(ByteBuffer in) {
        UUID log = new UUID(in.getLong(), in.getLong());
        long offset = in.getLong();
        long epoch = in.getLong();
        Map<String, Standing> feeds = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            feeds.put(feed(in), standing(in));
        }
        return new LogEntry.Head(log, offset, epoch, rest(in), feeds);
    }

    private static String feed(ByteBuffer in) {
        byte[] text = new byte[in.get() & 0xFF];
        in.get(text);
        return new String(text, UTF_8);
    }

    private static Standing standing(ByteBuffer in) {
        return new Standing(in.getLong(), in.getLong(), in.getLong());
    }

    private static Bytes rest(ByteBuffer in) {
        return Bytes.copyOf(in.array(), in.arrayOffset() + in.position(), in.remaining());
    }
}
