package org.dssflux.codec.buffer;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/** Writes reals as C's {@code %f} does: the exact binary value, rounded to six decimals, ties to even. */
final class RealWriter {
    private static final int MILLION = 1_000_000;

    /** Below this the whole part has at most eight digits, also after a carry. */
    private static final double SHORT_LIMIT = 99_999_999;

    private static final long ZERO_DIGITS = 0x3030_3030_3030_3030L;
    private static final long POINT_AND_ZEROS = 0x2E30_3030_3030_3000L;

    private static final int[] THREE_DIGITS = IntStream.range(0, 1000)
            .map(n -> ((n / 100) << 16) | ((n / 10 % 10) << 8) | (n % 10))
            .toArray();

    private RealWriter() {}

    static void writeFloat(Output out, float value) {
        if (out.exactReals && Math.abs(value) < 16 && (float) sixDecimals(value) != value) {
            out.string(Float.toString(value));
        } else {
            // Widening need not keep the sign of a NaN.
            write(out, Math.abs((double) value), Float.floatToRawIntBits(value) < 0);
        }
    }

    static void writeDouble(Output out, double value) {
        if (out.exactReals && Math.abs(value) < 0x1p33 && sixDecimals(value) != value) {
            out.string(Double.toString(value));
        } else {
            write(out, Math.abs(value), Double.doubleToRawLongBits(value) < 0);
        }
    }

    /** Returns what a reader gets back from {@code %f}. From 2^33 on (floats: 16) that is the value itself. */
    private static double sixDecimals(double value) {
        double magnitude = Math.abs(value);
        long whole = (long) magnitude;
        return Math.copySign((double) (whole * MILLION + millionths(magnitude - (double) whole)) / MILLION, value);
    }

    private static void write(Output out, double magnitude, boolean negative) {
        if (!(magnitude < SHORT_LIMIT)) {
            out.string((negative ? "-" : "") + longText(magnitude));
            return;
        }
        int whole = (int) magnitude;
        int fraction = (int) millionths(magnitude - whole);
        if (fraction == MILLION) {
            whole++;
            fraction = 0;
        }
        byte[] bytes = out.room(24);
        int start = out.size + 4;
        bytes[start] = '-';
        int at = negative ? start + 1 : start;
        long digits =
                whole < MILLION ? sixDigits(whole) : (sixDigits(whole / MILLION) << 48) | sixDigits(whole % MILLION);
        int leadingBits = Long.numberOfLeadingZeros(digits | 1) & ~7;
        BigEndian.putLong(bytes, at, (digits << leadingBits) | ZERO_DIGITS);
        at += 8 - (leadingBits >>> 3);
        BigEndian.putLong(bytes, at, (sixDigits(fraction) << 8) | POINT_AND_ZEROS);
        BigEndian.putInt(bytes, start - 4, at + 8 - start);
        out.size = at + 8;
    }

    private static String longText(double magnitude) {
        if (Double.isNaN(magnitude)) {
            return "nan";
        }
        if (Double.isInfinite(magnitude)) {
            return "inf";
        }
        if (magnitude >= 0x1p62) {
            return fixed(magnitude, 6);
        }
        long whole = (long) magnitude;
        long fraction = millionths(magnitude - (double) whole);
        return (whole + fraction / MILLION) + "."
                + Long.toString(MILLION + fraction % MILLION).substring(1);
    }

    /** Rounds a number from 0 to {@link #SHORT_LIMIT} to millionths. */
    private static long millionths(double magnitude) {
        double scaled = magnitude * MILLION;
        // At 2^52 doubles are one apart, so the sum is rounded to even and has the integer in its low bits.
        double shifted = scaled + 0x1p52;
        if (Math.abs(scaled - (shifted - 0x1p52)) == 0.5) {
            // The product was rounded, perhaps onto the tie. What it lost decides.
            double lost = Math.fma(magnitude, MILLION, -scaled);
            shifted = lost == 0 ? shifted : scaled + Math.copySign(0.5, lost) + 0x1p52;
        }
        return Double.doubleToRawLongBits(shifted) & ((1L << 52) - 1);
    }

    /** Spreads a number below a million over six bytes, one digit each. */
    private static long sixDigits(int number) {
        int thousands = number / 1000;
        return ((long) THREE_DIGITS[thousands] << 24) | THREE_DIGITS[number - thousands * 1000];
    }

    /** Returns what C's {@code %.Nf} gives, by exact decimal arithmetic. */
    static String fixed(double value, int decimals) {
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        if (!Double.isFinite(value)) {
            return sign + longText(Math.abs(value));
        }
        return sign
                + new BigDecimal(Math.abs(value))
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString();
    }
}
