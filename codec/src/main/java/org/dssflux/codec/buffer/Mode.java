package org.dssflux.codec.buffer;

import org.dssflux.codec.value.Bytes;

/** Whether a buffer names its types. The bytes do not say, so both ends must agree. */
public enum Mode {
    /** Counts and values alone: what release builds of Open MPI use. */
    PLAIN,
    /** A type tag before each count and value: what debug builds use. */
    DESCRIBED;

    /**
     * Tells the mode from a payload's first byte. A described payload starts with {@code 09}; a
     * plain one does so only if its first item has over 150 million values.
     */
    public static Mode of(Bytes payload) {
        return payload.size() > 0 && payload.get(0) == TypeIds.INT32 ? DESCRIBED : PLAIN;
    }
}
