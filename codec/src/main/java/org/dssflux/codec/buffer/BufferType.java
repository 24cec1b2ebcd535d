package org.dssflux.codec.buffer;

import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.jspecify.annotations.Nullable;

/** BUFFER: a width tag, a length and the bytes. The bytes carry no mode, so they get the outer one. */
final class BufferType extends SimpleType<DssBuffer> {
    static final Layout VALUE = Layout.widthTagged(width -> Layout.number(width, Layout::fixed));

    BufferType() {
        super(TypeIds.BUFFER, "buffer", VALUE, Overhead.OBJECT + Overhead.SLOT + Overhead.BYTES);
    }

    /** Starts an item of one buffer whose contents are written in place. Returns what {@link #endItem} needs. */
    static int startItem(Output out) {
        out.itemStart(TypeIds.BUFFER, 1);
        writeLength(out, 0);
        return out.size;
    }

    static void endItem(Output out, int start) {
        BigEndian.putLong(out.bytes, start - 8, out.size - start);
    }

    /** Reads an item of one buffer and returns its contents, in place and one level deeper; null if starved. */
    static @Nullable Input openItem(Input in, Mode mode) {
        DssTypes.BUFFER.startSingle(in);
        int length = readLength(in);
        if (!in.has(length) || in.starved) {
            return null;
        }
        Input inner = in.part(length, mode);
        inner.enter();
        return inner;
    }

    private static void writeLength(Output out, int length) {
        out.int8(TypeIds.UINT64);
        out.int64(length);
    }

    private static int readLength(Input in) {
        int wireType = in.widthTag();
        long length = in.integer(wireType);
        if (length >>> 31 != 0) {
            throw in.fault(
                    Reason.INVALID, TypeIds.width(wireType), "a buffer length below 2 GiB", Long.toString(length));
        }
        return (int) length;
    }

    @Override
    void writeValue(Output out, DssBuffer buffer) {
        writeLength(out, buffer.bytes().size());
        out.raw(buffer.bytes());
    }

    @Override
    public DssBuffer readValue(Input in) {
        return new DssBuffer(in.mode(), in.raw(readLength(in)));
    }
}
