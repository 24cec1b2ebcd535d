package org.dssflux.transport.link;

import io.netty.buffer.ByteBuf;
import java.nio.ByteOrder;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.internal.Headers;

/** Cuts a connection's bytes into headers and pieces of payload. It gathers nothing but the header. */
public final class FrameSplitter {
    /** Takes the parts of frames, in order. */
    public interface Parts {
        /** A header is whole; {@code bytes} are its 64, valid during the call. */
        void onHeader(FrameHeader header, byte[] bytes);

        /** A piece of the payload, which is borrowed. */
        void onPayload(ByteBuf piece);

        /** The payload is whole. */
        void onFrameEnd();
    }

    private final byte[] header = new byte[FrameHeader.BYTES];
    private final ByteOrder nameOrder;
    private final Parts parts;
    private int headerFilled;
    private int payloadLeft;
    private long offset;

    /** Creates a splitter at the start of a frame. */
    public FrameSplitter(ByteOrder nameOrder, Parts parts) {
        this.nameOrder = nameOrder;
        this.parts = parts;
    }

    /** Consumes some of the borrowed input, at most to the end of a header or a frame. Throws on a bad header. */
    public void step(ByteBuf input) {
        int count;
        if (headerFilled < header.length) {
            count = Math.min(header.length - headerFilled, input.readableBytes());
            input.readBytes(header, headerFilled, count);
            headerFilled += count;
            offset += count;
            if (headerFilled < header.length) {
                return;
            }
            FrameHeader parsed = Headers.parse(header, nameOrder, offset - header.length);
            payloadLeft = parsed.length();
            parts.onHeader(parsed, header);
        } else {
            count = Math.min(payloadLeft, input.readableBytes());
            payloadLeft -= count;
            offset += count;
            parts.onPayload(input.readSlice(count));
        }
        if (payloadLeft == 0) {
            headerFilled = 0;
            parts.onFrameEnd();
        }
    }

    /** Tells whether the input so far ends inside a frame. */
    public boolean isInsideFrame() {
        return headerFilled > 0;
    }
}
