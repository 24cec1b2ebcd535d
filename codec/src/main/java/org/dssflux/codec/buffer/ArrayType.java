package org.dssflux.codec.buffer;

import java.lang.reflect.Array;
import java.util.function.IntFunction;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.jspecify.annotations.Nullable;

/**
 * One item of numbers as a primitive array, without boxing.
 *
 * @param <A> the array's type
 */
public final class ArrayType<A> extends DssCodec<A> {
    private static final int SLICE_BYTES = 16 * 1024;

    /** The least that a real takes: a length, one digit and the terminator. */
    private static final int MIN_REAL_BYTES = 6;

    /** Moves numbers between an array and the wire. */
    interface Transfer<A> {
        void write(Output out, A array);

        /** Fills the array's start with {@code count} numbers. */
        void read(Input in, A array, int count);
    }

    private final DssType<?> element;

    /** Bytes per number, or 0 for the reals. */
    private final int width;

    private final IntFunction<A> allocator;
    private final Transfer<A> transfer;

    ArrayType(DssType<?> element, int width, IntFunction<A> allocator, Transfer<A> transfer) {
        this.element = element;
        this.width = width;
        this.allocator = allocator;
        this.transfer = transfer;
    }

    @Override
    void write(Output out, A array) {
        out.itemStart(element.id(), Array.getLength(array));
        transfer.write(out, array);
    }

    @Override
    A read(Input in) {
        int count = backedCount(in);
        A array = allocator.apply(count);
        transfer.read(in, array, count);
        return array;
    }

    int readInto(Input in, A array) {
        int start = in.position;
        int count = backedCount(in);
        if (count > Array.getLength(array)) {
            throw in.fault(
                    Reason.LIMIT,
                    in.position - start,
                    "at most " + Array.getLength(array) + " values",
                    "an item of " + count);
        }
        transfer.read(in, array, count);
        return count;
    }

    private int backedCount(Input in) {
        int count = in.itemStart(element.id());
        return in.has((long) count * minBytes()) ? count : 0;
    }

    private int minBytes() {
        return width == 0 ? MIN_REAL_BYTES : width;
    }

    @Override
    Layout layout() {
        return Layout.item(element::bodyLayout);
    }

    @Override
    A none() {
        return allocator.apply(0);
    }

    @Override
    long overhead() {
        return Overhead.ARRAY;
    }

    @Override
    public String schema() {
        return element.name() + "[]";
    }

    @Override
    Cursor<A> cursor() {
        return new Cursor<A>() {
            @Override
            @Nullable
            A step(Input in) {
                return read(in);
            }

            @Override
            Layout layout() {
                return ArrayType.this.layout();
            }

            @Override
            boolean mayEnd() {
                return true;
            }
        };
    }

    Cursor<A> slices() {
        return slices(element);
    }

    private <E> Cursor<A> slices(DssType<E> type) {
        return new ItemCursor<E, A>(type) {
            @Override
            @Nullable
            A take(Input in, Run<E> run) {
                int count = wholeValues(in, left);
                A slice = allocator.apply(count);
                int start = in.position;
                try {
                    transfer.read(in, slice, count);
                } catch (DssFormatException fault) {
                    if (count == 1) {
                        throw fault;
                    }
                    // The values before the fault are due first, so go on one by one.
                    in.position = start;
                    count = 1;
                    slice = allocator.apply(count);
                    transfer.read(in, slice, count);
                }
                left -= in.starved ? 0 : count;
                return slice;
            }
        };
    }

    /** Counts the values that have arrived, but at least one, so that the read starves or fails if none has. */
    private int wholeValues(Input in, int most) {
        int stop = (int) Math.min(in.limit, (long) in.position + SLICE_BYTES);
        if (width > 0) {
            return Math.max(1, Math.min(most, (stop - in.position) / width));
        }
        int count = 0;
        for (int at = in.position; count < most && at <= stop - 4; count++) {
            int length = BigEndian.getInt(in.bytes, at);
            if (length < 0 || length > stop - at - 4) {
                break;
            }
            at += 4 + length;
        }
        return Math.max(1, count);
    }
}
