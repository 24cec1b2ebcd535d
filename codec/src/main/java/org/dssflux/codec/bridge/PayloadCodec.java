package org.dssflux.codec.bridge;

/** Writes and reads the values of one codec, in one mode and one encoding. It knows no frames. */
public interface PayloadCodec {
    /** How deep values may be nested unless a setting says otherwise. */
    int DEFAULT_MAX_DEPTH = 100;

    /** The most heap that one value may take once decoded, unless a setting says otherwise. */
    long DEFAULT_MAX_DECODED_BYTES = 96L * 1024 * 1024;

    /** Returns a writer that holds no memory until it is used. */
    PayloadWriter newWriter(int maxDepth);

    /** Returns a reader of whole values, or of an array's numbers in slices as they arrive. */
    PayloadReader newReader(boolean sliced, int maxDepth, long maxDecodedBytes);
}
