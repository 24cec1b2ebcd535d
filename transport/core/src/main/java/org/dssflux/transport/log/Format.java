package org.dssflux.transport.log;

import org.dssflux.codec.value.Bytes;

/**
 * How the values of a {@link ValueBlock} were written.
 *
 * @param schema the payload of their topic's schema frame, or nothing if they are frames that were given as such
 */
public record Format(int tag, Bytes schema) {
    /** Returns the format of whole frames, of which nothing more is known. */
    public static Format ofFrames(int tag) {
        return new Format(tag, Bytes.EMPTY);
    }

    /** Tells whether a block is whole frames with their headers. */
    public boolean isFrames() {
        return schema.size() == 0;
    }
}
