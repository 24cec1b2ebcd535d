package org.dssflux.codec.buffer;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** The loops behind each {@link ArrayType}. */
final class ArrayTypes {
    private ArrayTypes() {}

    static ArrayType<byte[]> bytes(DssType<?> element) {
        return fixed(element, 1, byte[]::new, ByteBuffer::put, (wire, array) -> wire.get(array, 0, wire.remaining()));
    }

    static ArrayType<short[]> shorts(DssType<?> element) {
        return fixed(
                element,
                2,
                short[]::new,
                (wire, array) -> wire.asShortBuffer().put(array),
                (wire, array) -> wire.asShortBuffer().get(array, 0, wire.remaining() / 2));
    }

    static ArrayType<int[]> ints(DssType<?> element) {
        return fixed(
                element,
                4,
                int[]::new,
                ArrayTypes::putInts,
                (wire, array) -> wire.asIntBuffer().get(array, 0, wire.remaining() / 4));
    }

    /** Swaps and stores two at a time, where the JDK's bulk copy takes one. */
    private static void putInts(ByteBuffer wire, int[] array) {
        byte[] target = wire.array();
        int start = wire.arrayOffset() + wire.position();
        int paired = array.length & -2;
        for (int i = 0; i < paired; i += 2) {
            BigEndian.putLong(target, start + 4 * i, (long) array[i] << 32 | Integer.toUnsignedLong(array[i + 1]));
        }
        if (paired < array.length) {
            BigEndian.putInt(target, start + 4 * paired, array[paired]);
        }
    }

    static ArrayType<long[]> longs(DssType<?> element) {
        return fixed(
                element,
                8,
                long[]::new,
                (wire, array) -> wire.asLongBuffer().put(array),
                (wire, array) -> wire.asLongBuffer().get(array, 0, wire.remaining() / 8));
    }

    static ArrayType<float[]> floats(DssType<?> element) {
        return new ArrayType<>(element, 0, float[]::new, new ArrayType.Transfer<float[]>() {
            @Override
            public void write(Output out, float[] array) {
                for (float value : array) {
                    RealWriter.writeFloat(out, value);
                }
            }

            @Override
            public void read(Input in, float[] array, int count) {
                for (int i = 0; i < count && !in.starved; i++) {
                    array[i] = RealReader.readFloat(in);
                }
            }
        });
    }

    static ArrayType<double[]> doubles(DssType<?> element) {
        return new ArrayType<>(element, 0, double[]::new, new ArrayType.Transfer<double[]>() {
            @Override
            public void write(Output out, double[] array) {
                for (double value : array) {
                    RealWriter.writeDouble(out, value);
                }
            }

            @Override
            public void read(Input in, double[] array, int count) {
                for (int i = 0; i < count && !in.starved; i++) {
                    array[i] = RealReader.readDouble(in);
                }
            }
        });
    }

    private static <A> ArrayType<A> fixed(
            DssType<?> element,
            int width,
            IntFunction<A> allocator,
            BiConsumer<ByteBuffer, A> toWire,
            BiConsumer<ByteBuffer, A> fromWire) {
        return new ArrayType<>(element, width, allocator, new ArrayType.Transfer<A>() {
            @Override
            public void write(Output out, A array) {
                long length = (long) Array.getLength(array) * width;
                toWire.accept(ByteBuffer.wrap(out.room(length), out.size, (int) length), array);
                out.size += (int) length;
            }

            @Override
            public void read(Input in, A array, int count) {
                if (in.has((long) count * width)) {
                    fromWire.accept(ByteBuffer.wrap(in.bytes, in.skip(count * width), count * width), array);
                }
            }
        });
    }
}
