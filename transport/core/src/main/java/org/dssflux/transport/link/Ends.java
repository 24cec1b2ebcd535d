package org.dssflux.transport.link;

import java.nio.ByteOrder;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.value.ProcessName;

/**
 * The two ends of a link, as its frames name them.
 *
 * @param nameOrder the byte order of the names in headers
 * @param speaksStreams whether both IDENTs carried the dssflux mark
 */
public record Ends(ProcessName local, ProcessName remote, ByteOrder nameOrder, boolean speaksStreams) {
    /** Returns the header of a USER frame to the other end. An empty routing module keeps a daemon from forwarding it. */
    public FrameHeader userHeader(int tag, int sequence, int length) {
        return new FrameHeader(FrameType.USER, local, remote, tag, sequence, "", length);
    }
}
