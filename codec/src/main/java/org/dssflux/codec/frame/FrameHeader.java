package org.dssflux.codec.frame;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;

/**
 * The 64 bytes before each payload. The tag and the length are big-endian; the names and the sequence number
 * are in the byte order of Open MPI's host, which is little-endian on x86-64 and Arm.
 *
 * @param type what the frame is for
 * @param origin who sent it
 * @param destination who it is for
 * @param tag the RML tag, as its 32 bits
 * @param sequence ignored by Open MPI
 * @param routing the routing module, at most 31 bytes; Open MPI forwards a frame only if this is not empty
 * @param length the payload's bytes
 */
public record FrameHeader(
        FrameType type,
        ProcessName origin,
        ProcessName destination,
        int tag,
        int sequence,
        String routing,
        int length) {
    /** The size of a header. */
    public static final int BYTES = 64;

    /** The name in the header of a frame that is from or for nobody in particular. */
    public static final ProcessName NO_NAME = new ProcessName(0, 0);

    static final int TAG_AT = 16;
    static final int LENGTH_AT = 24;
    static final int TYPE_AT = 28;
    private static final int SEQUENCE_AT = 20;
    private static final int ROUTING_AT = 29;
    private static final int MAX_ROUTING = 31;

    /** Refuses a negative length and a routing module that does not fit. */
    public FrameHeader {
        if (length < 0) {
            throw new IllegalArgumentException("a frame's length must be 0 or more, but is " + length);
        }
        if (!routing.isEmpty() && Text.toBytes(routing).length > MAX_ROUTING) {
            throw new IllegalArgumentException("a routing module's name takes at most " + MAX_ROUTING + " bytes");
        }
    }

    /**
     * Parses a header.
     *
     * @param bytes starts with the header's 64 bytes
     * @param nameOrder the byte order of its names
     * @param offset its place in the stream, for the error
     * @throws DssFormatException if the type is unknown, or the length is 2 GiB or more
     */
    public static FrameHeader parse(byte[] bytes, ByteOrder nameOrder, long offset) {
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        FrameType type = typeOf(fields, offset);
        int tag = fields.getInt(TAG_AT);
        int length = lengthOf(fields.getInt(LENGTH_AT), Integer.MAX_VALUE, offset + LENGTH_AT);
        int routingLength = 0;
        while (routingLength < MAX_ROUTING && bytes[ROUTING_AT + routingLength] != 0) {
            routingLength++;
        }
        String routing = routingLength == 0 ? "" : Text.fromBytes(bytes, ROUTING_AT, routingLength);
        fields.order(nameOrder);
        return new FrameHeader(
                type, name(fields, 0), name(fields, 8), tag, fields.getInt(SEQUENCE_AT), routing, length);
    }

    static FrameType typeOf(ByteBuffer header, long offset) {
        FrameType type = FrameType.of(header.get(TYPE_AT));
        if (type == null) {
            throw new DssFormatException(
                    DssFormatException.Reason.INVALID,
                    offset + TYPE_AT,
                    "expected a frame type of 1 to 4, found " + (header.get(TYPE_AT) & 0xFF)
                            + "; these are probably not frames with Open MPI's header");
        }
        return type;
    }

    static int lengthOf(int field, int limit, long offset) {
        if (field < 0 || field > limit) {
            throw new DssFormatException(
                    DssFormatException.Reason.LIMIT,
                    offset,
                    "expected a frame of at most " + limit + " bytes, found one of " + Integer.toUnsignedString(field));
        }
        return field;
    }

    private static ProcessName name(ByteBuffer fields, int at) {
        return new ProcessName(
                Integer.toUnsignedLong(fields.getInt(at)), Integer.toUnsignedLong(fields.getInt(at + 4)));
    }

    /** Returns the header's 64 bytes, with the names in the given order and zeros as padding. */
    public byte[] toBytes(ByteOrder nameOrder) {
        ByteBuffer fields = ByteBuffer.allocate(BYTES);
        fields.putInt(TAG_AT, tag).putInt(LENGTH_AT, length).put(TYPE_AT, type.code);
        if (!routing.isEmpty()) {
            fields.put(ROUTING_AT, Text.toBytes(routing));
        }
        fields.order(nameOrder).putInt((int) origin.jobid()).putInt((int) origin.vpid());
        fields.putInt((int) destination.jobid()).putInt((int) destination.vpid());
        return fields.putInt(SEQUENCE_AT, sequence).array();
    }
}
