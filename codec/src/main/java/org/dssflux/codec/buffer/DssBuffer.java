package org.dssflux.codec.buffer;

import org.dssflux.codec.value.Bytes;

/**
 * Packed items and the mode that they are in: what a writer unloads, a reader loads, and a BUFFER holds.
 *
 * @param mode how to read the bytes
 * @param bytes the items
 */
public record DssBuffer(Mode mode, Bytes bytes) {
    /** Returns a reader at the first item. */
    public DssReader reader() {
        return new DssReader(bytes.toArray(), mode);
    }
}
