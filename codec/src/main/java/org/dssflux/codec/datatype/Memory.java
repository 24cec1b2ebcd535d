package org.dssflux.codec.datatype;

import com.google.errorprone.annotations.CheckReturnValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A region of bytes, and the <em>origin</em> in it from which displacements and positions count.
 *
 * <p>A memory borrows what it wraps and copies nothing, so later changes show on both sides. Values in
 * it are little-endian whatever a buffer's {@link ByteBuffer#order() order} says, and need no
 * alignment. An array of any primitive type stands for the bytes that the same array has in C; threads
 * may write to one array at once, but not to parts of one element.
 */
@CheckReturnValue
public final class Memory {
    /** 128 TiB, the address space of a process on x86-64. */
    private static final int MAX_WINDOWS = 1 << 17;

    final Storage storage;
    final boolean truncates;
    private final long origin;

    Memory(Storage storage, long origin) {
        this(storage, origin, false);
    }

    private Memory(Storage storage, long origin, boolean truncates) {
        this.storage = storage;
        this.truncates = truncates;
        this.origin = origin;
    }

    /**
     * Returns the bytes from a heap, direct or mapped buffer's position to its limit. Neither is ever
     * moved, and moving them later does not affect the memory.
     */
    public static Memory of(ByteBuffer buffer) {
        return new Memory(new Window(buffer), 0);
    }

    /** Returns the bytes of an array. */
    public static Memory of(byte[] array) {
        return of(ByteBuffer.wrap(array));
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#INT16_T}. */
    public static Memory of(short[] array) {
        return new Memory(new ArrayStorage(array, Short.BYTES), 0);
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#UINT16_T}. */
    public static Memory of(char[] array) {
        return new Memory(new ArrayStorage(array, Character.BYTES), 0);
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#INT}. */
    public static Memory of(int[] array) {
        return new Memory(new ArrayStorage(array, Integer.BYTES), 0);
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#INT64_T}. */
    public static Memory of(long[] array) {
        return new Memory(new ArrayStorage(array, Long.BYTES), 0);
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#FLOAT}. */
    public static Memory of(float[] array) {
        return new Memory(new ArrayStorage(array, Float.BYTES), 0);
    }

    /** Returns the bytes of an array, whose elements are each a {@link Predefined#DOUBLE}. */
    public static Memory of(double[] array) {
        return new Memory(new ArrayStorage(array, Double.BYTES), 0);
    }

    /**
     * Maps part of a file as {@link FileChannel#map} does, but of any size. The mapping outlives the
     * channel, and ends when the memory is garbage. {@link FileChannel#force} makes changes durable on
     * Linux.
     *
     * @throws IOException if the file cannot be mapped, or is too short and cannot be extended
     * @throws IllegalArgumentException if position or size is negative, or their sum overflows
     */
    public static Memory map(FileChannel file, FileChannel.MapMode mode, long position, long size) throws IOException {
        if (position < 0 || size < 0 || position + size < 0) {
            throw new IllegalArgumentException("cannot map " + size + " bytes at position " + position);
        }
        if (size >> MappedStorage.WINDOW_BITS > MAX_WINDOWS) {
            throw new IOException("cannot map " + size + " bytes: that is more than a process can address");
        }
        return new Memory(new MappedStorage(file, mode, position, size, MappedStorage.WINDOW_BITS), 0);
    }

    /**
     * Returns the same bytes with displacement 0 at another byte offset. The origin itself may lie
     * outside the region, as long as the entries that are converted lie inside.
     */
    public Memory withOrigin(long origin) {
        return new Memory(storage, origin, truncates);
    }

    /**
     * Returns the same bytes, whose values may lose what does not fit, as in MPI. Packing from them drops the high bytes
     * of a {@code long}, {@code unsigned_long} or {@code wchar}, and unpacking into them rounds a {@code long_double} to
     * nearest. Otherwise such a value gives a {@link ConversionException}.
     */
    public Memory withTruncation() {
        return new Memory(storage, origin, true);
    }

    /** Returns the byte offset of displacement 0, which is 0 unless set. */
    public long origin() {
        return origin;
    }

    /** Returns the number of bytes in the region. */
    public long size() {
        return storage.size;
    }
}
