package org.dssflux.codec.internal;

import static org.dssflux.codec.bridge.HeaderLayout.LENGTH_AT;
import static org.dssflux.codec.bridge.HeaderLayout.MAX_ROUTING;
import static org.dssflux.codec.bridge.HeaderLayout.ROUTING_AT;
import static org.dssflux.codec.bridge.HeaderLayout.SEQUENCE_AT;
import static org.dssflux.codec.bridge.HeaderLayout.TAG_AT;
import static org.dssflux.codec.bridge.HeaderLayout.TYPE_AT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Reads Open MPI's 64-byte header. */
public final class Headers {
    private Headers() {}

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
        FrameType type = typeOf(header.get(TYPE_AT));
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

    private static @Nullable FrameType typeOf(int code) {
        return switch (code) {
            case 1 -> FrameType.IDENT;
            case 2 -> FrameType.PROBE;
            case 3 -> FrameType.PING;
            case 4 -> FrameType.USER;
            default -> null;
        };
    }
}
