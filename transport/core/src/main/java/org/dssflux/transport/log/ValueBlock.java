package org.dssflux.transport.log;

import org.dssflux.codec.value.Bytes;

/**
 * Packed values that depend on no others, so that they pass unchanged from a spool over the wire into a store.
 *
 * @param first the first value's position in its feed
 * @param millis when the first value was taken, by its sender's clock
 */
public record ValueBlock(Format format, long first, int count, long millis, Bytes body) {
    /** What a block takes beyond its body, roughly, on the heap and on disk. */
    private static final int OVERHEAD_BYTES = 160;

    /** Refuses a block without values, or with positions that no feed has. */
    public ValueBlock {
        checkRange(first, count);
    }

    static void checkRange(long first, int count) {
        if (count < 1 || first < 0 || first > Long.MAX_VALUE - count) {
            throw new IllegalArgumentException("a batch cannot have " + count + " values from position " + first);
        }
    }

    /** Returns the position after the last value. */
    public long end() {
        return first + count;
    }

    /** Returns what it counts for against a bound. */
    public int weight() {
        return body.size() + OVERHEAD_BYTES;
    }
}
