package org.dssflux.codec.datatype;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A Java array of values wider than a byte, seen as the bytes that the same array has in C. */
final class ArrayStorage extends Storage {
    private final Object array;
    private final int elementWidth;
    private final int elementBits;

    ArrayStorage(Object array, int elementWidth) {
        super((long) Array.getLength(array) * elementWidth, false);
        this.array = array;
        this.elementWidth = elementWidth;
        this.elementBits = Integer.numberOfTrailingZeros(elementWidth);
    }

    @Override
    @Nullable
    Window window(long low, long high) {
        return null;
    }

    @Override
    long load(long at, int width) {
        int skipped = (int) at & (elementWidth - 1);
        if (skipped + width > elementWidth) {
            return loadBytewise(at, width);
        }
        return (element((int) (at >> elementBits)) >>> (8 * skipped)) & mask(width);
    }

    @Override
    void store(long at, int width, long bits) {
        int skipped = (int) at & (elementWidth - 1);
        int index = (int) (at >> elementBits);
        if (skipped + width > elementWidth) {
            storeBytewise(at, width, bits);
        } else if (width == elementWidth) {
            setElement(index, bits);
        } else {
            long field = mask(width) << (8 * skipped);
            setElement(index, (element(index) & ~field) | ((bits << (8 * skipped)) & field));
        }
    }

    /** Tells whether values of this width, in blocks at these places, are whole elements. */
    boolean isAligned(int width, long at, long stride) {
        return width == elementWidth && ((at | stride) & (width - 1)) == 0;
    }

    /** Copies whole elements into a window, reversing each. */
    void reverseTo(long at, Window out, int index, int bytes) {
        byte[] heap = out.array;
        ByteBuffer buffer = out.buffer;
        int first = (int) (at >> elementBits);
        int count = bytes >> elementBits;
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                Window.putLong(
                        heap, buffer, index + 8 * i, Long.reverseBytes(Double.doubleToRawLongBits(doubles[first + i])));
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                Window.putInt(
                        heap, buffer, index + 4 * i, Integer.reverseBytes(Float.floatToRawIntBits(floats[first + i])));
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                Window.putLong(heap, buffer, index + 8 * i, Long.reverseBytes(longs[first + i]));
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                Window.putInt(heap, buffer, index + 4 * i, Integer.reverseBytes(ints[first + i]));
            }
        } else {
            for (int i = 0; i < count; i++) {
                Window.putShort(heap, buffer, index + 2 * i, Short.reverseBytes((short) element(first + i)));
            }
        }
    }

    /** Copies whole elements out of a window, reversing each. */
    void reverseFrom(Window in, int index, long at, int bytes) {
        byte[] heap = in.array;
        ByteBuffer buffer = in.buffer;
        int first = (int) (at >> elementBits);
        int count = bytes >> elementBits;
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[first + i] =
                        Double.longBitsToDouble(Long.reverseBytes(Window.getLong(heap, buffer, index + 8 * i)));
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                floats[first + i] =
                        Float.intBitsToFloat(Integer.reverseBytes(Window.getInt(heap, buffer, index + 4 * i)));
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                longs[first + i] = Long.reverseBytes(Window.getLong(heap, buffer, index + 8 * i));
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                ints[first + i] = Integer.reverseBytes(Window.getInt(heap, buffer, index + 4 * i));
            }
        } else {
            for (int i = 0; i < count; i++) {
                setElement(first + i, Short.reverseBytes(Window.getShort(heap, buffer, index + 2 * i)));
            }
        }
    }

    private static long mask(int width) {
        return -1L >>> (64 - 8 * width);
    }

    private long element(int index) {
        if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[index]);
        } else if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof short[] shorts) {
            return shorts[index];
        }
        return ((char[]) array)[index];
    }

    private void setElement(int index, long bits) {
        if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof float[] floats) {
            floats[index] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else if (array instanceof long[] longs) {
            longs[index] = bits;
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) bits;
        } else {
            ((char[]) array)[index] = (char) bits;
        }
    }
}
