package org.dssflux.codec.datatype;

/**
 * Converts between x87's 80-bit format and IEEE binary128. Sign and exponent are the same in both; x87
 * spells out the integer bit and keeps 63 of the 112 fraction bits.
 */
final class LongDouble {
    static final int BYTES = 16;

    private static final int EXPONENT_MASK = 0x7FFF;
    private static final long INTEGER_BIT = 1L << 63;
    private static final long QUIET_BIT = 1L << 62;
    /** Fraction bits in the upper half of a binary128. */
    private static final int UPPER_BITS = 48;
    /** Fraction bits that x87 has no room for. */
    private static final int SURPLUS_BITS = 49;

    private static final long HALF = 1L << (SURPLUS_BITS - 1);

    private LongDouble() {}

    /** Tells whether the bytes are a value to x87: with an exponent, the integer bit must be set. */
    static boolean isValid(Storage memory, long at) {
        return (memory.load(at + 8, 2) & EXPONENT_MASK) == 0 || (memory.load(at, 8) & INTEGER_BIT) != 0;
    }

    /** Returns the bits of byte {@code index} of a binary128 that x87 has no room for. */
    static int surplusMask(int index) {
        return index < 8 ? 0 : (int) (((1L << SURPLUS_BITS) - 1) >>> (8 * (BYTES - 1 - index))) & 0xFF;
    }

    static void pack(Storage memory, long at, Storage packed, long packedAt) {
        long significand = memory.load(at, 8);
        long signAndExponent = memory.load(at + 8, 2);
        if ((signAndExponent & EXPONENT_MASK) == 0 && (significand & INTEGER_BIT) != 0) {
            signAndExponent++; // A pseudo-denormal has the value of the smallest normal exponent.
        }
        long fraction = significand & ~INTEGER_BIT;
        packed.storeBigEndian(packedAt, 8, (signAndExponent << UPPER_BITS) | (fraction >>> (64 - SURPLUS_BITS)));
        packed.storeBigEndian(packedAt + 8, 8, fraction << SURPLUS_BITS);
    }

    static void unpack(Storage packed, long packedAt, Storage memory, long at) {
        long upper = packed.loadBigEndian(packedAt, 8);
        long lower = packed.loadBigEndian(packedAt + 8, 8);
        long signAndExponent = upper >>> UPPER_BITS;
        long fraction = ((upper << (64 - SURPLUS_BITS)) | (lower >>> SURPLUS_BITS)) & ~INTEGER_BIT;
        long surplus = lower & ((1L << SURPLUS_BITS) - 1);
        if ((signAndExponent & EXPONENT_MASK) == EXPONENT_MASK) {
            if (fraction == 0 && surplus != 0) {
                fraction = QUIET_BIT; // Cutting must not turn a NaN into infinity.
            }
        } else if (surplus > HALF || (surplus == HALF && (fraction & 1) != 0)) {
            fraction++;
            if (fraction == INTEGER_BIT) {
                fraction = 0;
                signAndExponent++;
            }
        }
        memory.store(at, 8, (signAndExponent & EXPONENT_MASK) == 0 ? fraction : fraction | INTEGER_BIT);
        memory.store(at + 8, 8, signAndExponent);
    }
}
