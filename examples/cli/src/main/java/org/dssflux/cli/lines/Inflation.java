package org.dssflux.cli.lines;

import static org.dssflux.codec.buffer.DssTypes.INT8;
import static org.dssflux.codec.buffer.DssTypes.SIZE;
import static org.dssflux.codec.buffer.DssTypes.UINT8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.InflaterInputStream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.value.Bytes;

/**
 * The compressed end of a broadcast or of an orted's first message, inflated.
 *
 * @param payload the plain bytes
 * @param layout their types
 */
record Inflation(Bytes payload, PayloadLayout layout) {
    private static final int MAX_BYTES = FrameOptions.defaults().maxFrameBytes();

    /** A flag, the compressed length, the plain length and zlib's data. */
    private static final List<Integer> TRAILER = List.of(INT8.id(), SIZE.id(), SIZE.id(), UINT8.id());

    /** Inflates what these items end in, if anything. Bad data, or more than a frame's worth, is a DssException. */
    static Optional<Inflation> of(int tag, List<Item<?>> items) {
        if (tag != OrteTags.BROADCAST && tag != OrteTags.CALLBACK) {
            return Optional.empty();
        }
        List<Item<?>> end = items.subList(Math.max(0, items.size() - TRAILER.size()), items.size());
        if (!end.stream().map(item -> item.type().id()).toList().equals(TRAILER)
                || end.get(2).values().size() != 1) {
            return Optional.empty();
        }
        Bytes payload = inflate(end.get(3).values(), (Long) end.get(2).values().get(0));
        return Optional.of(new Inflation(
                payload, tag == OrteTags.BROADCAST ? OrteTags.BROADCAST_BODY : PayloadLayout.of(Topology.TYPE)));
    }

    private static Bytes inflate(List<?> octets, long announced) {
        if (Long.compareUnsigned(announced, MAX_BYTES) > 0) {
            throw new DssException("the compressed data announces " + Long.toUnsignedString(announced)
                    + " bytes, and the limit is " + MAX_BYTES);
        }
        byte[] compressed = new byte[octets.size()];
        for (int i = 0; i < compressed.length; i++) {
            compressed[i] = ((Number) octets.get(i)).byteValue();
        }
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(compressed))) {
            byte[] plain = in.readNBytes((int) announced + 1);
            if (plain.length != announced) {
                throw new DssException("the compressed data announces " + announced + " bytes, but holds "
                        + (plain.length > announced ? "more" : plain.length));
            }
            return Bytes.copyOf(plain);
        } catch (IOException e) {
            throw new DssException("the compressed data is not whole zlib data: " + e.getMessage(), e);
        }
    }
}
