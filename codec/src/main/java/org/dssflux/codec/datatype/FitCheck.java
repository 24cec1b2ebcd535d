package org.dssflux.codec.datatype;

import org.jspecify.annotations.Nullable;

/** Looks for a value that converting would change. It writes nothing. */
final class FitCheck implements Plan.Visitor {
    private final Items items;
    private final boolean packing;
    private final Storage packed;

    /** Where the stream's first byte is in {@link #packed}, or would be if that reached back so far. */
    private final long streamAt;

    // A plan visits arrays of structs field by field, so the misfit that is met first need not be the stream's first.
    private @Nullable ExternalForm misfit;
    private long misfitAt;
    private long misfitPosition = Long.MAX_VALUE;

    FitCheck(Items items, boolean packing, Storage packed, long streamAt) {
        this.items = items;
        this.packing = packing;
        this.packed = packed;
        this.streamAt = streamAt;
    }

    /** Throws for the first value in this part of the stream that does not fit. */
    void check(long from, long to) {
        items.plan().convert(this, items.origin(), streamAt, from, to);
        if (misfit != null) {
            throw new ConversionException(misfitPosition / items.itemBytes(), misfitAt, problem(misfit));
        }
    }

    @Override
    public void values(
            ExternalForm encoding, long count, long at, long stride, long packedAt, long packedStride, int blocks) {
        if (!mayLose(encoding)) {
            return;
        }
        for (int block = 0; block < blocks; block++) {
            for (long i = 0; i < count; i++) {
                long valuePackedAt = packedAt + block * packedStride + i * encoding.externalSize;
                partOfValue(encoding, at + block * stride + i * encoding.size, valuePackedAt, 0, encoding.externalSize);
            }
        }
    }

    @Override
    public void partOfValue(ExternalForm encoding, long at, long packedAt, int from, int to) {
        if (!mayLose(encoding) || packedAt - streamAt > misfitPosition) {
            return;
        }
        if (packing ? !packs(encoding, at) : hasSurplus(packedAt, from, to)) {
            misfit = encoding;
            misfitAt = at;
            misfitPosition = packedAt - streamAt;
        }
    }

    private boolean mayLose(ExternalForm encoding) {
        return packing ? !encoding.isReversal() : encoding.width == LongDouble.BYTES;
    }

    private boolean packs(ExternalForm encoding, long at) {
        Storage memory = items.storage();
        if (encoding.width == LongDouble.BYTES) {
            return LongDouble.isValid(memory, at) && LongDouble.isValid(memory, at + encoding.size - encoding.width);
        }
        long bits = memory.load(at, encoding.width);
        return encoding == ExternalForm.SIGNED_8_TO_4 ? (int) bits == bits : bits >>> (8 * encoding.externalWidth) == 0;
    }

    /** Goes byte by byte, because a chunk may hold any part of a value. */
    private boolean hasSurplus(long packedAt, int from, int to) {
        for (int i = from; i < to; i++) {
            int mask = LongDouble.surplusMask(i % LongDouble.BYTES);
            if (mask != 0 && (packed.load(packedAt + i, 1) & mask) != 0) {
                return true;
            }
        }
        return false;
    }

    private String problem(ExternalForm encoding) {
        if (encoding.width == LongDouble.BYTES) {
            return packing
                    ? "the bytes of the long_double are no x87 number"
                    : "the long_double has more digits than x87's 80 bits hold";
        }
        long bits = items.storage().load(misfitAt, encoding.width);
        String value = switch (encoding) {
            case SIGNED_8_TO_4 -> "long " + bits;
            case UNSIGNED_8_TO_4 -> "unsigned_long " + Long.toUnsignedString(bits);
            default -> "wchar " + bits;
        };
        return "the " + value + " does not fit in external32's " + encoding.externalWidth + " bytes";
    }
}
