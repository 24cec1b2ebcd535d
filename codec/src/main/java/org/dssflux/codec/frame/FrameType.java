package org.dssflux.codec.frame;

import org.jspecify.annotations.Nullable;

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

    static @Nullable FrameType of(int code) {
        return switch (code) {
            case 1 -> IDENT;
            case 2 -> PROBE;
            case 3 -> PING;
            case 4 -> USER;
            default -> null;
        };
    }
}
