package org.dssflux.transport.proc;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A number for each rank, in multiples of a unit. The first {@code length} are packed, each as so many bits above the least of them.
 * The others go on by the last difference.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never shared.
record Series(long unit, long least, int length, byte bits, byte[] packed) {
    static final int LEAST_BITS_IN_FULL = 2;

    Series {
        if (length < 0 || bits < 0 || bits > Long.SIZE || packed.length != bytesFor(length, bits)) {
            throw new IllegalArgumentException(
                    packed.length + " bytes are not " + length + " numbers of " + bits + " bits");
        }
    }

    static Series of(List<RankSample> ranks, ToLongFunction<RankSample> figure) {
        return of(ranks.stream().mapToLong(figure).toArray());
    }

    static Series of(long[] all) {
        int length = all.length;
        while (length > 0 && all[length - 1] == impliedBy(all, length - 1)) {
            length--;
        }
        return pack(all, length, 0);
    }

    /** Each number takes some room, so that a few bytes cannot stand for any number of ranks. */
    static Series inFull(long[] all) {
        return pack(all, all.length, LEAST_BITS_IN_FULL);
    }

    private static Series pack(long[] all, int length, int leastBits) {
        long divisor = Arrays.stream(all).reduce(0, Series::commonDivisor);
        long unit = divisor > 0 ? divisor : 1;
        long least = Arrays.stream(all, 0, length).min().orElse(0) / unit;
        long most = Arrays.stream(all, 0, length).max().orElse(0) / unit;
        int bits = Math.max(leastBits, Long.SIZE - Long.numberOfLeadingZeros(most - least));
        byte[] packed = new byte[(int) bytesFor(length, bits)];
        for (int i = 0; i < length; i++) {
            long above = all[i] / unit - least;
            for (int done = 0, at = i * bits; done < bits; ) {
                packed[(at + done) / 8] |= (byte) (above >>> done << ((at + done) % 8));
                done += 8 - (at + done) % 8;
            }
        }
        return new Series(unit, least, length, (byte) bits, packed);
    }

    long at(int index) {
        if (index < length || length == 0) {
            return length == 0 ? 0 : unit * stored(index);
        }
        long last = stored(length - 1);
        return unit * (length == 1 ? last : last + (last - stored(length - 2)) * (index - length + 1));
    }

    private long stored(int index) {
        long above = 0;
        long at = (long) index * bits;
        for (int done = 0; done < bits; done += (int) (8 - (at + done) % 8)) {
            above |= (packed[(int) ((at + done) / 8)] & 0xFFL) >>> ((at + done) % 8) << done;
        }
        return least + (bits == Long.SIZE ? above : above & ((1L << bits) - 1));
    }

    /** What the values before an index imply for it: none imply zero, and one itself. */
    private static long impliedBy(long[] values, int index) {
        return index == 0 ? 0 : index == 1 ? values[0] : 2 * values[index - 1] - values[index - 2];
    }

    private static long bytesFor(int length, int bits) {
        return ((long) length * bits + 7) / 8;
    }

    private static long commonDivisor(long one, long other) {
        return other == 0 ? Math.abs(one) : commonDivisor(other, one % other);
    }
}
