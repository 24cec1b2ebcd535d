package org.dssflux.codec.frame;

import static org.dssflux.codec.bridge.HeaderLayout.LENGTH_AT;
import static org.dssflux.codec.bridge.HeaderLayout.MAX_ROUTING;
import static org.dssflux.codec.bridge.HeaderLayout.ROUTING_AT;
import static org.dssflux.codec.bridge.HeaderLayout.SEQUENCE_AT;
import static org.dssflux.codec.bridge.HeaderLayout.TAG_AT;
import static org.dssflux.codec.bridge.HeaderLayout.TYPE_AT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    /** Refuses a negative length and a routing module that does not fit. */
    public FrameHeader {
        if (length < 0) {
            throw new IllegalArgumentException("a frame's length must be 0 or more, but is " + length);
        }
        if (!routing.isEmpty() && Text.toBytes(routing).length > MAX_ROUTING) {
            throw new IllegalArgumentException("a routing module's name takes at most " + MAX_ROUTING + " bytes");
        }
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
