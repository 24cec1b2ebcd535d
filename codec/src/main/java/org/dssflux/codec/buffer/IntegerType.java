package org.dssflux.codec.buffer;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;

/**
 * The integer types and BOOL. A C system type ({@code int}, {@code size_t} and the like) starts with a tag
 * that names its width, which may differ between peers.
 */
final class IntegerType<T> extends DssType<T> {
    private enum Box {
        BOOLEAN,
        BYTE,
        SHORT,
        INTEGER,
        LONG
    }

    private static final Map<Class<?>, Box> BOXES = Map.of(
            Boolean.class,
            Box.BOOLEAN,
            Byte.class,
            Box.BYTE,
            Short.class,
            Box.SHORT,
            Integer.class,
            Box.INTEGER,
            Long.class,
            Box.LONG);

    private final Box box;

    /** The fixed-width type that has this type's range. */
    private final int range;

    private final int width;

    /** The width tag that is written, or 0 for a fixed-width type. */
    private final int widthTag;

    private final List<Run<T>> runsByWireType = new ArrayList<>();

    IntegerType(int id, String name, Class<T> javaClass, int range, int widthTag) {
        super(id, name);
        this.box = Objects.requireNonNull(BOXES.get(javaClass));
        this.range = range;
        this.width = TypeIds.width(range);
        this.widthTag = widthTag;
        for (int wireType = 0; wireType <= TypeIds.UINT64; wireType++) {
            runsByWireType.add(new WireRun(wireType));
        }
    }

    static <T> IntegerType<T> fixed(int id, String name, Class<T> javaClass) {
        return new IntegerType<>(id, name, javaClass, id, 0);
    }

    @Override
    void writePrefix(Output out) {
        if (widthTag != 0) {
            out.int8(widthTag);
        }
    }

    @Override
    void writeValue(Output out, T value) {
        long number = unbox(value);
        if (width < 8 && !TypeIds.isSigned(range) && number >>> (8 * width) != 0) {
            throw new IllegalArgumentException(
                    "a " + name() + " must be 0 to " + ((1L << (8 * width)) - 1) + ", but is " + number);
        }
        switch (width) {
            case 1 -> out.int8((int) number);
            case 2 -> out.int16((int) number);
            case 4 -> out.int32((int) number);
            default -> out.int64(number);
        }
    }

    private long unbox(T value) {
        if (box == Box.INTEGER) {
            return (Integer) value;
        } else if (box == Box.LONG) {
            return (Long) value;
        } else if (box == Box.BOOLEAN) {
            return (Boolean) value ? 1 : 0;
        }
        return ((Number) value).longValue();
    }

    @SuppressWarnings("unchecked")
    private T box(long number) {
        if (box == Box.INTEGER) {
            return (T) Integer.valueOf((int) number);
        } else if (box == Box.LONG) {
            return (T) Long.valueOf(number);
        } else if (box == Box.BOOLEAN) {
            return (T) Boolean.valueOf(number != 0);
        }
        return (T) (box == Box.BYTE ? (Object) (byte) number : (Object) (short) number);
    }

    @Override
    Run<T> open(Input in, int count) {
        return runsByWireType.get(wireType(in));
    }

    @Override
    T readOne(Input in) {
        return box(readNumber(in));
    }

    /** Reads a body of one value without boxing it. */
    long readNumber(Input in) {
        return readNumber(in, wireType(in));
    }

    private int wireType(Input in) {
        return widthTag == 0 ? range : in.widthTag();
    }

    private long readNumber(Input in, int wireType) {
        long number = in.integer(wireType);
        return wireType == range || box == Box.BOOLEAN || width == 8 ? number : narrow(in, number, wireType);
    }

    /** Converts to one of the 32-bit system types, which up to their own width is what a C cast does. */
    private long narrow(Input in, long number, int wireType) {
        long narrowed = TypeIds.isSigned(range) ? (int) number : number & 0xFFFF_FFFFL;
        if (TypeIds.width(wireType) == 8 && (narrowed != number || (number < 0 && wireType == TypeIds.UINT64))) {
            String found = wireType == TypeIds.UINT64 ? Long.toUnsignedString(number) : Long.toString(number);
            throw in.fault(Reason.INVALID, 8, "a number that fits a 32-bit " + name(), found);
        }
        return narrowed;
    }

    @Override
    Layout prefixLayout(int count) {
        return Layout.fixed(widthTag == 0 ? 0 : 1);
    }

    @Override
    Layout bodyLayout(int count) {
        return widthTag == 0
                ? Layout.fixed((long) count * width)
                : Layout.widthTagged(bytes -> Layout.fixed((long) count * bytes));
    }

    @Override
    public int compare(T first, T second) {
        // BYTE is held signed but ordered unsigned; extending its sign keeps that order.
        return TypeIds.isSigned(range) && id() != TypeIds.BYTE
                ? Long.compare(unbox(first), unbox(second))
                : Long.compareUnsigned(unbox(first), unbox(second));
    }

    @Override
    long overhead() {
        return switch (box) {
            case BOOLEAN, BYTE -> 0;
            case SHORT, INTEGER -> Overhead.OBJECT;
            case LONG -> Overhead.WIDE_BOX;
        };
    }

    private final class WireRun implements Run<T> {
        private final int wireType;

        WireRun(int wireType) {
            this.wireType = wireType;
        }

        @Override
        public T readValue(Input in) {
            return box(readNumber(in, wireType));
        }

        @Override
        public Layout valueLayout() {
            return Layout.fixed(TypeIds.width(wireType));
        }
    }
}
