package org.dssflux.codec.datatype;

/** How one value becomes external32. A complex value has two parts, each converted by itself. */
enum ExternalForm {
    BYTE(1, 1, 1),
    SWAP_2(2, 2, 1),
    SWAP_4(4, 4, 1),
    SWAP_8(8, 8, 1),
    SWAP_4_TWICE(4, 4, 2),
    SWAP_8_TWICE(8, 8, 2),
    SIGNED_8_TO_4(8, 4, 1),
    UNSIGNED_8_TO_4(8, 4, 1),
    UNSIGNED_4_TO_2(4, 2, 1),
    X87(LongDouble.BYTES, LongDouble.BYTES, 1),
    X87_TWICE(LongDouble.BYTES, LongDouble.BYTES, 2);

    static final int LONGEST_VALUE = 2 * LongDouble.BYTES;

    /** The native bytes of one part, which is also the alignment. */
    final int width;

    final int externalWidth;
    final int parts;
    final int size;
    final int externalSize;

    ExternalForm(int width, int externalWidth, int parts) {
        this.width = width;
        this.externalWidth = externalWidth;
        this.parts = parts;
        this.size = width * parts;
        this.externalSize = externalWidth * parts;
    }

    /** Tells whether reversing each part's bytes is all there is to do. */
    boolean isReversal() {
        return width == externalWidth && width != LongDouble.BYTES;
    }

    /** Packs one part of an encoding that is not a reversal. */
    void packPart(Storage memory, long at, Storage packed, long packedAt) {
        if (width == LongDouble.BYTES) {
            LongDouble.pack(memory, at, packed, packedAt);
        } else {
            packed.storeBigEndian(packedAt, externalWidth, memory.load(at, externalWidth));
        }
    }

    /** Unpacks one part of an encoding that is not a reversal. */
    void unpackPart(Storage packed, long packedAt, Storage memory, long at) {
        if (width == LongDouble.BYTES) {
            LongDouble.unpack(packed, packedAt, memory, at);
        } else {
            long bits = packed.loadBigEndian(packedAt, externalWidth);
            memory.store(at, width, this == SIGNED_8_TO_4 ? (int) bits : bits);
        }
    }
}
