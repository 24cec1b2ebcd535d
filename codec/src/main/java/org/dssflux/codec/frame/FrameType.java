package org.dssflux.codec.frame;

/** What a frame is for. */
public enum FrameType {
    /** The handshake. */
    IDENT(1),
    /** Asks a process for its name. */
    PROBE(2),
    /** Never sent by Open MPI, which treats it like {@link #USER}. */
    PING(3),
    /** A message on a tag. */
    USER(4);

    final byte code;

    FrameType(int code) {
        this.code = (byte) code;
    }
}
