package org.dssflux.codec.buffer;

import org.dssflux.codec.bridge.Bridge;
import org.dssflux.codec.bridge.PayloadCodec;
import org.jspecify.annotations.Nullable;

/** What {@link DssCodec} shows to the packages after this one. */
final class CodecsSide implements Bridge.Codecs {
    @Override
    public PayloadCodec payloads(
            Object codec, Object mode, Object reals, Object encoding, @Nullable Object own, @Nullable Object writer) {
        return new BoundCodec<>(
                (DssCodec<?>) codec, (Mode) mode, (Reals) reals, (Encoding) encoding, (Schema) own, (Schema) writer);
    }

    @Override
    public boolean prefersCompact(Object codec) {
        return ((DssCodec<?>) codec).prefersCompact();
    }
}
