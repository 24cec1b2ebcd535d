package org.dssflux.codec.buffer;

import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/** Serves a reader that knows only DSS from a compact stream: each value is read without its class, packed, and read again. */
final class TranscodingCursor extends Cursor<Object> {
    private final Cursor<Object> compact;
    private final DssCodec<Object> classless;
    private final DssCodec<?> reader;
    private final Mode mode;

    TranscodingCursor(Cursor<Object> compact, DssCodec<Object> classless, DssCodec<?> reader, Mode mode) {
        this.compact = compact;
        this.classless = classless;
        this.reader = reader;
        this.mode = mode;
    }

    @Override
    void begin(boolean framed) {
        compact.begin(framed);
    }

    @Override
    @Nullable
    Object step(Input in) {
        int start = in.position;
        Object value = compact.step(in);
        if (value == null) {
            return null;
        }
        Output out = new Output(mode, Reals.EXACT);
        out.maxDepth = in.maxDepth;
        // A byte can stand for a long string, so the compact bytes do not bound these.
        out.limitTo(in.decoded == null ? Long.MAX_VALUE : in.decoded.limit);
        try {
            classless.write(out, value);
        } catch (DssException | IllegalArgumentException e) {
            throw in.fault(
                    DssFormatException.Reason.LIMIT,
                    in.position - start,
                    "a value that fits in DSS",
                    "that " + e.getMessage());
        }
        Input items = new Input(out.bytes, 0, out.size, mode, in.maxDepth);
        items.base = in.base + start;
        return emittable(in, start, reader.read(items));
    }

    @Override
    long dictionaryBytes() {
        return compact.dictionaryBytes();
    }

    @Override
    Layout layout() {
        return compact.layout();
    }

    @Override
    boolean mayEnd() {
        return compact.mayEnd();
    }
}
