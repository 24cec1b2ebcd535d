package org.dssflux.codec.bridge;

import java.util.Arrays;
import org.dssflux.codec.DssException;

/** An array of which the first {@code size} bytes are in use. It takes no memory until room is asked for. */
public class GrowingArray {
    public static final byte[] NO_BYTES = {};

    private static final int MAX_SIZE = Integer.MAX_VALUE - 16;

    public byte[] bytes = NO_BYTES;
    public int size;

    private int maxSize = MAX_SIZE;

    protected GrowingArray() {}

    /** Makes it fail rather than grow beyond a size. */
    public final void limitTo(long bytes) {
        maxSize = (int) Math.min(bytes, MAX_SIZE);
    }

    /** Makes room for {@code count} more bytes and returns the array, which may be a new one. */
    public final byte[] room(long count) {
        return count <= bytes.length - size ? bytes : grow(size + count);
    }

    private byte[] grow(long needed) {
        if (needed > maxSize) {
            String limit = maxSize == MAX_SIZE ? "2 GiB" : maxSize + " bytes";
            throw new DssException("a buffer holds at most " + limit + ", but this one needs " + needed + " bytes");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, Math.max(needed + 256, bytes.length * 3L / 2)));
        return bytes;
    }
}
