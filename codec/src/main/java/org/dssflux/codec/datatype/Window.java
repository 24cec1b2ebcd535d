package org.dssflux.codec.datatype;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The remaining bytes of one {@link ByteBuffer}, reached through its array where it has one.
 *
 * <p>The accessors are static and take array and buffer apart so that a loop can hold both in locals.
 * The JIT then compiles the loop once for each case, which on Java 17 is several times as fast as
 * reading fields, calling a heap buffer or using a buffer's {@link VarHandle}.
 */
final class Window extends Storage {
    private static final VarHandle SHORTS = view(short[].class);
    private static final VarHandle INTS = view(int[].class);
    private static final VarHandle LONGS = view(long[].class);

    /** Has the same indices as {@link #array}. */
    final ByteBuffer buffer;

    final byte @Nullable [] array;
    private final long shift;

    Window(ByteBuffer bytes) {
        this(bytes, 0);
    }

    /** Creates a window whose first byte has the offset {@code start}. */
    Window(ByteBuffer bytes, long start) {
        super(bytes.remaining(), bytes.isReadOnly());
        array = bytes.hasArray() ? bytes.array() : null;
        buffer = (array != null ? ByteBuffer.wrap(array) : bytes.duplicate()).order(ByteOrder.LITTLE_ENDIAN);
        shift = (array != null ? bytes.arrayOffset() : 0L) + bytes.position() - start;
    }

    int index(long at) {
        return (int) (at + shift);
    }

    @Override
    Window window(long low, long high) {
        return this;
    }

    @Override
    long load(long at, int width) {
        int index = index(at);
        return switch (width) {
            case 8 -> getLong(array, buffer, index);
            case 4 -> Integer.toUnsignedLong(getInt(array, buffer, index));
            case 2 -> Short.toUnsignedLong(getShort(array, buffer, index));
            default -> Byte.toUnsignedLong(getByte(array, buffer, index));
        };
    }

    @Override
    void store(long at, int width, long bits) {
        int index = index(at);
        switch (width) {
            case 8 -> putLong(array, buffer, index, bits);
            case 4 -> putInt(array, buffer, index, (int) bits);
            case 2 -> putShort(array, buffer, index, (short) bits);
            default -> putByte(array, buffer, index, (byte) bits);
        }
    }

    static byte getByte(byte @Nullable [] array, ByteBuffer buffer, int index) {
        return array != null ? array[index] : buffer.get(index);
    }

    static short getShort(byte @Nullable [] array, ByteBuffer buffer, int index) {
        return array != null ? (short) SHORTS.get(array, index) : buffer.getShort(index);
    }

    static int getInt(byte @Nullable [] array, ByteBuffer buffer, int index) {
        return array != null ? (int) INTS.get(array, index) : buffer.getInt(index);
    }

    static long getLong(byte @Nullable [] array, ByteBuffer buffer, int index) {
        return array != null ? (long) LONGS.get(array, index) : buffer.getLong(index);
    }

    static void putByte(byte @Nullable [] array, ByteBuffer buffer, int index, byte value) {
        if (array != null) {
            array[index] = value;
        } else {
            buffer.put(index, value);
        }
    }

    static void putShort(byte @Nullable [] array, ByteBuffer buffer, int index, short value) {
        if (array != null) {
            SHORTS.set(array, index, value);
        } else {
            buffer.putShort(index, value);
        }
    }

    static void putInt(byte @Nullable [] array, ByteBuffer buffer, int index, int value) {
        if (array != null) {
            INTS.set(array, index, value);
        } else {
            buffer.putInt(index, value);
        }
    }

    static void putLong(byte @Nullable [] array, ByteBuffer buffer, int index, long value) {
        if (array != null) {
            LONGS.set(array, index, value);
        } else {
            buffer.putLong(index, value);
        }
    }

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }
}
