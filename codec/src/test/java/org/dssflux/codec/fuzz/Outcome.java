package org.dssflux.codec.fuzz;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;

/** What the unpack machine makes of some bytes. Any exception but ours escapes, as a finding. */
record Outcome(List<Object> values, String fault) {
    /** Fails unless the cut input has the outcome of the whole one. */
    static void requireSameWhenCut(byte[] bytes, int pieceSize, Topic<?> topic, FrameOptions options) {
        Outcome whole = of(bytes, bytes.length, topic, options);
        Outcome cut = of(bytes, pieceSize, topic, options);
        if (!whole.equals(cut)) {
            throw new AssertionError(topic + " gives " + whole + ", but in pieces of " + pieceSize + " " + cut);
        }
    }

    private static Outcome of(byte[] bytes, int pieceSize, Topic<?> topic, FrameOptions options) {
        Unpacker<?> unpacker = new Unpacker<>(topic, options);
        ByteBuf input = Unpooled.wrappedBuffer(bytes);
        List<Object> values = new ArrayList<>();
        try {
            while (input.isReadable()) {
                ByteBuf piece = input.readSlice(Math.min(pieceSize, input.readableBytes()));
                for (Object value = unpacker.next(piece); value != null; value = unpacker.next(piece)) {
                    add(values, value);
                }
            }
            for (Object value = unpacker.finish(); value != null; value = unpacker.finish()) {
                add(values, value);
            }
            return new Outcome(values, "");
        } catch (DssFormatException fault) {
            return new Outcome(values, fault.reason() + " " + fault.getMessage());
        }
    }

    /** Where a slice ends depends on the cut, so its numbers count one by one. */
    private static void add(List<Object> values, Object value) {
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                values.add(Array.get(value, i));
            }
        } else {
            values.add(value);
        }
    }
}
