package org.dssflux.codec.buffer;

import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.jspecify.annotations.Nullable;

/** Reads one message from a frame, or one after another from a bare buffer. */
final class MessageCursor<T extends @Nullable Object> extends Cursor<T> {
    private final DssCodec<T> codec;
    private boolean framed;
    private boolean due;

    MessageCursor(DssCodec<T> codec) {
        this.codec = codec;
    }

    @Override
    void begin(boolean framed) {
        this.framed = framed;
        this.due = framed;
    }

    @Override
    @Nullable
    T step(Input in) {
        if (framed && !in.hasRest()) {
            return null;
        }
        int start = in.position;
        if (framed && in.decoded != null) {
            in.decoded.end = in.base + in.end;
        }
        T message = codec.read(in);
        if (in.starved) {
            return null;
        }
        if (framed ? in.position < in.end : in.position == start) {
            String found = framed ? (in.end - in.position) + " more bytes" : "more bytes";
            throw in.fault(Reason.MISMATCH, 0, "the end of the message " + codec.schema(), found);
        }
        due = false;
        return emittable(in, start, message);
    }

    @Override
    Layout layout() {
        return codec.layout();
    }

    @Override
    boolean mayEnd() {
        return !due;
    }
}
