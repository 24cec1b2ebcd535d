package org.dssflux.codec.datatype;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Moves values between one memory and packed bytes, in one direction, as a {@link Plan} directs. */
final class Transfer implements Plan.Visitor {
    /** Long runs go in pieces, so that only a piece that straddles two windows misses the fast loops. */
    private static final int PIECE_PARTS = 1 << 16;

    final boolean packing;
    private final Storage memory;
    private Storage packed;
    /** The external form of the value that a chunk ended in. */
    private @Nullable Window cutValue;

    Transfer(Storage memory, boolean packing) {
        this.memory = memory;
        this.packing = packing;
        this.packed = memory;
    }

    /** Converts the stream's bytes {@code from} up to {@code to}, which lie at {@code chunkAt} in {@code chunk}. */
    void convert(Plan plan, long origin, long from, long to, Storage chunk, long chunkAt) {
        packed = chunk;
        plan.convert(this, origin, chunkAt - from, from, to);
        packed = memory; // The chunk is only borrowed.
    }

    @Override
    public void values(
            ExternalForm encoding, long count, long at, long stride, long packedAt, long packedStride, int blocks) {
        long parts = count * encoding.parts;
        for (long done = 0; done < parts; done += PIECE_PARTS) {
            int piece = (int) Math.min(parts - done, PIECE_PARTS);
            long pieceAt = at + done * encoding.width;
            long piecePackedAt = packedAt + done * encoding.externalWidth;
            parts(encoding, piece, pieceAt, stride, packed, piecePackedAt, packedStride, blocks);
        }
    }

    /** Unpacking stores the value with its last byte. */
    @Override
    public void partOfValue(ExternalForm encoding, long at, long packedAt, int from, int to) {
        if (cutValue == null) {
            cutValue = new Window(ByteBuffer.allocate(ExternalForm.LONGEST_VALUE));
        }
        Window value = cutValue;
        if (packing) {
            parts(encoding, encoding.parts, at, 0, value, 0, 0, 1);
            Reversal.copy(1, value, from, 0, packed, packedAt + from, 0, 1, to - from);
        } else {
            Reversal.copy(1, packed, packedAt + from, 0, value, from, 0, 1, to - from);
            if (to == encoding.externalSize) {
                parts(encoding, encoding.parts, at, 0, value, 0, 0, 1);
            }
        }
    }

    private void parts(
            ExternalForm encoding,
            int count,
            long at,
            long stride,
            Storage external,
            long externalAt,
            long externalStride,
            int blocks) {
        int width = encoding.width;
        if (!encoding.isReversal()) {
            for (int block = 0; block < blocks; block++) {
                reencode(encoding, count, at + block * stride, external, externalAt + block * externalStride);
            }
        } else if (packing) {
            Reversal.copy(width, memory, at, stride, external, externalAt, externalStride, blocks, count * width);
        } else {
            Reversal.copy(width, external, externalAt, externalStride, memory, at, stride, blocks, count * width);
        }
    }

    private void reencode(ExternalForm encoding, int count, long at, Storage external, long externalAt) {
        for (long i = 0; i < count; i++) {
            if (packing) {
                encoding.packPart(memory, at + i * encoding.width, external, externalAt + i * encoding.externalWidth);
            } else {
                encoding.unpackPart(external, externalAt + i * encoding.externalWidth, memory, at + i * encoding.width);
            }
        }
    }
}
