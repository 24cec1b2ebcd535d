package org.dssflux.codec.buffer;

import org.dssflux.codec.bridge.GrowingArray;
import org.dssflux.codec.bridge.PayloadCodec;
import org.dssflux.codec.bridge.PayloadReader;

/** A codec as the packer and the unpack machine use it. */
record BoundCodec<T>(DssCodec<T> codec, Mode mode, Reals reals) implements PayloadCodec {
    @Override
    public GrowingArray newOutput() {
        return new Output(mode, reals);
    }

    @Override
    @SuppressWarnings("unchecked") // The packer has the codec's type of value.
    public void write(GrowingArray output, Object value) {
        codec.write((Output) output, (T) value);
    }

    @Override
    public PayloadReader newReader(boolean sliced, int maxDepth, long maxDecodedBytes) {
        Cursor<?> cursor = sliced ? ((ArrayType<?>) codec).slices() : codec.cursor();
        return new PieceReader(codec, cursor, mode, maxDepth, maxDecodedBytes);
    }
}
