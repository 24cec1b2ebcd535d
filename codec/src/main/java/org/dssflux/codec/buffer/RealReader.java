package org.dssflux.codec.buffer;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.dssflux.codec.buffer.DssFormatException.Kind;
import org.dssflux.codec.value.Text;

/** Reads the text of a real: directly if it has the form of {@code %f}, and through the JDK otherwise. */
final class RealReader {
    private static final Pattern DECIMAL = Pattern.compile("(\\d++[.,]?+\\d*+|[.,]\\d++)(e[+-]?+\\d++)?+");
    private static final int MAX_WHOLE_DIGITS = 9;
    private static final int SHOWN = 40;

    private RealReader() {}

    static float readFloat(Input in) {
        return (float) read(in, true);
    }

    static double readDouble(Input in) {
        return read(in, false);
    }

    private static double read(Input in, boolean single) {
        int length = in.length("number's length");
        int start = in.position;
        if (in.starved || (length > 0 && !in.skipText(length))) {
            return 0;
        }
        if (length >= 9) {
            boolean negative = in.bytes[start] == '-';
            long millionths = millionths(in.bytes, negative ? start + 1 : start, in.position - 8);
            if (millionths >= 0) {
                // Both operands are exact, so this rounds once. With at most 15 digits the quotient is never
                // so close to halfway between two floats that narrowing it would round a second time wrongly.
                double magnitude = (double) millionths / 1e6;
                return negative ? -magnitude : magnitude;
            }
        }
        return readGeneral(in, start, length, single);
    }

    /** Parses digits, a point at {@code point} and six decimals. Returns -1 for any other text. */
    private static long millionths(byte[] bytes, int from, int point) {
        if (point - from > MAX_WHOLE_DIGITS) {
            return -1;
        }
        long decimals = BigEndian.getLong(bytes, point) ^ 0x2E30_3030_3030_3000L;
        if (((decimals | (decimals + 0x0006_0606_0606_0600L)) & 0xFFF0_F0F0_F0F0_F0FFL) != 0) {
            return -1;
        }
        long whole = 0;
        for (int at = from; at < point; at++) {
            int digit = bytes[at] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            whole = whole * 10 + digit;
        }
        long twos = ((decimals >>> 16) & 0x00FF_00FF_00FFL) * 10 + ((decimals >>> 8) & 0x00FF_00FF_00FFL);
        return whole * 1_000_000 + (twos >>> 32) * 10_000 + ((twos >>> 16) & 0xFF) * 100 + (twos & 0xFF);
    }

    private static double readGeneral(Input in, int start, int length, boolean single) {
        if (length == 0) {
            throw in.fault(Kind.INVALID, 4, "a number", "a null string");
        }
        String text = new String(in.bytes, start, length - 1, StandardCharsets.ISO_8859_1);
        boolean negative = text.startsWith("-");
        String unsigned =
                text.substring(negative || text.startsWith("+") ? 1 : 0).toLowerCase(Locale.ROOT);
        double magnitude;
        if (unsigned.equals("nan")) {
            magnitude = Double.NaN;
        } else if (unsigned.equals("inf") || unsigned.equals("infinity")) {
            magnitude = Double.POSITIVE_INFINITY;
        } else if (DECIMAL.matcher(unsigned).matches()) {
            // A C program under a locale such as German writes a comma.
            String pointed = unsigned.replace(',', '.');
            magnitude = single ? Float.parseFloat(pointed) : Double.parseDouble(pointed);
        } else {
            String shown = Text.printable(text.substring(0, Math.min(text.length(), SHOWN)));
            throw in.fault(Kind.INVALID, length, "a decimal number", '"' + shown + '"');
        }
        return Math.copySign(magnitude, negative ? -1.0 : 1.0);
    }
}
