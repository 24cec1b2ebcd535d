package org.dssflux.codec.bridge;

/** Writes and reads the values of one codec, in one mode. It knows no frames. */
public interface PayloadCodec {
    /** How deep values may be nested unless a setting says otherwise. */
    int DEFAULT_MAX_DEPTH = 32;

    /** Returns an empty array for {@link #write}. */
    GrowingArray newOutput();

    /** Appends a value. If that fails, a part of it may be left behind. */
    void write(GrowingArray output, Object value);

    /** Returns a reader of whole values, or of an array's numbers in slices as they arrive. */
    PayloadReader newReader(boolean sliced, int maxDepth, long maxDecodedBytes);
}
