package org.dssflux.codec.datatype;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Copies values while reversing the bytes of each, which is both packing and unpacking for most types.
 * Each width has loops of its own, so that no loop holds a choice. {@link Window} explains their form.
 *
 * <p>The strided loops count down in their condition, which keeps the JIT from unrolling them. That costs
 * a cube's face about a fifth, but speeds up the slowest case, a stride of several pages, by more.
 */
final class Reversal {
    /** Blocks of up to this many values are too short to pay for starting a loop. */
    private static final int SHORT_BLOCK = 4;

    private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;

    private Reversal() {}

    /** Copies blocks of {@code bytes} bytes. Their targets must not overlap, for the order is free. */
    static void copy(
            int width,
            Storage source,
            long from,
            long fromStride,
            Storage target,
            long to,
            long toStride,
            int blocks,
            int bytes) {
        Window in = window(source, from, fromStride * (blocks - 1), bytes);
        Window out = window(target, to, toStride * (blocks - 1), bytes);
        if (in != null && out != null) {
            betweenWindows(
                    width, in, in.index(from), (int) fromStride, out, out.index(to), (int) toStride, blocks, bytes);
        } else if (out != null && source instanceof ArrayStorage array && array.isAligned(width, from, fromStride)) {
            for (int block = 0; block < blocks; block++) {
                array.reverseTo(from + block * fromStride, out, out.index(to + block * toStride), bytes);
            }
        } else if (in != null && target instanceof ArrayStorage array && array.isAligned(width, to, toStride)) {
            for (int block = 0; block < blocks; block++) {
                array.reverseFrom(in, in.index(from + block * fromStride), to + block * toStride, bytes);
            }
        } else {
            for (int block = 0; block < blocks; block++) {
                valueByValue(width, source, from + block * fromStride, target, to + block * toStride, bytes);
            }
        }
    }

    private static @Nullable Window window(Storage storage, long first, long toLast, int bytes) {
        return storage.window(first + Math.min(toLast, 0), first + Math.max(toLast, 0) + bytes);
    }

    private static void valueByValue(int width, Storage source, long from, Storage target, long to, int bytes) {
        for (int i = 0; i < bytes; i += width) {
            target.store(to + i, width, Storage.reversed(source.load(from + i, width), width));
        }
    }

    private static void betweenWindows(
            int width, Window in, int from, int fromStride, Window out, int to, int toStride, int blocks, int bytes) {
        int inWords = bytes <= SHORT_BLOCK * width ? 0 : width == 1 ? bytes : bytes & -Long.BYTES;
        if (inWords > 0) {
            for (int block = 0; block < blocks; block++) {
                dense(width, in, from + block * fromStride, out, to + block * toStride, inWords);
            }
        }
        for (int column = inWords; column < bytes; column += width) {
            int source = from + column;
            int target = to + column;
            switch (width) {
                case 8 ->
                    stridedLongs(
                            in.array, in.buffer, source, fromStride, out.array, out.buffer, target, toStride, blocks);
                case 4 ->
                    stridedInts(
                            in.array, in.buffer, source, fromStride, out.array, out.buffer, target, toStride, blocks);
                case 2 ->
                    stridedShorts(
                            in.array, in.buffer, source, fromStride, out.array, out.buffer, target, toStride, blocks);
                default ->
                    stridedBytes(
                            in.array, in.buffer, source, fromStride, out.array, out.buffer, target, toStride, blocks);
            }
        }
    }

    private static void dense(int width, Window in, int from, Window out, int to, int bytes) {
        switch (width) {
            case 8 -> denseLongs(in.array, in.buffer, from, out.array, out.buffer, to, bytes);
            case 4 -> denseInts(in.array, in.buffer, from, out.array, out.buffer, to, bytes);
            case 2 -> denseShorts(in.array, in.buffer, from, out.array, out.buffer, to, bytes);
            default -> out.buffer.put(to, in.buffer, from, bytes);
        }
    }

    private static void denseLongs(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            long word = Window.getLong(inArray, in, from + i);
            Window.putLong(outArray, out, to + i, Long.reverseBytes(word));
        }
    }

    private static void denseInts(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            long word = Window.getLong(inArray, in, from + i);
            Window.putLong(outArray, out, to + i, Long.rotateLeft(Long.reverseBytes(word), 32));
        }
    }

    private static void denseShorts(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            long word = Window.getLong(inArray, in, from + i);
            Window.putLong(outArray, out, to + i, ((word & EVEN_BYTES) << 8) | ((word >>> 8) & EVEN_BYTES));
        }
    }

    private static void stridedLongs(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            int fromStride,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int toStride,
            int count) {
        for (; count-- > 0; from += fromStride, to += toStride) {
            long value = Window.getLong(inArray, in, from);
            Window.putLong(outArray, out, to, Long.reverseBytes(value));
        }
    }

    private static void stridedInts(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            int fromStride,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int toStride,
            int count) {
        for (; count-- > 0; from += fromStride, to += toStride) {
            int value = Window.getInt(inArray, in, from);
            Window.putInt(outArray, out, to, Integer.reverseBytes(value));
        }
    }

    private static void stridedShorts(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            int fromStride,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int toStride,
            int count) {
        for (; count-- > 0; from += fromStride, to += toStride) {
            short value = Window.getShort(inArray, in, from);
            Window.putShort(outArray, out, to, Short.reverseBytes(value));
        }
    }

    private static void stridedBytes(
            byte @Nullable [] inArray,
            ByteBuffer in,
            int from,
            int fromStride,
            byte @Nullable [] outArray,
            ByteBuffer out,
            int to,
            int toStride,
            int count) {
        for (; count-- > 0; from += fromStride, to += toStride) {
            byte value = Window.getByte(inArray, in, from);
            Window.putByte(outArray, out, to, value);
        }
    }
}
