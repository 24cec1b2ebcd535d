package org.dssflux.codec.testkit;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Puts into words how what came back differs from what was expected. */
final class Difference {
    private static final Pattern REAL = Pattern.compile("-?\\d++\\.\\d++(E-?\\d++)?+");
    private static final Pattern SIX_DECIMALS = Pattern.compile("-?\\d++\\.\\d{1,6}|-?\\d\\.\\d{1,2}E-[456]");
    private static final int SHOWN = 300;

    private Difference() {}

    static String show(@Nullable Object value) {
        String text = text(value);
        return Text.printable(text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text);
    }

    private static String text(@Nullable Object value) {
        String wrapped = Arrays.deepToString(new Object[] {value});
        return wrapped.substring(1, wrapped.length() - 1);
    }

    /** Tells whether two values print alike but for reals that were rounded to six decimals. */
    static boolean isRounding(Object sent, Object received) {
        String before = text(sent);
        String after = text(received);
        if (before.equals(after)
                || !REAL.matcher(before)
                        .replaceAll("#")
                        .equals(REAL.matcher(after).replaceAll("#"))) {
            return false;
        }
        List<String> exact = reals(before);
        List<String> rounded = reals(after);
        for (int i = 0; i < exact.size(); i++) {
            double change = Math.abs(Double.parseDouble(exact.get(i)) - Double.parseDouble(rounded.get(i)));
            // Half a millionth, and as much again for the spacing of floats.
            if (change > 0
                    && (change > 1e-6 || !SIX_DECIMALS.matcher(rounded.get(i)).matches())) {
                return false;
            }
        }
        return true;
    }

    private static List<String> reals(String text) {
        return REAL.matcher(text).results().map(MatchResult::group).toList();
    }

    static String between(Bytes expected, Bytes found) {
        int at = Arrays.mismatch(expected.toArray(), found.toArray());
        return "the bytes differ from offset " + at + ": expected " + from(expected, at) + ", found " + from(found, at);
    }

    private static String from(Bytes bytes, int offset) {
        int length = Math.min(16, bytes.size() - offset);
        return length == 0
                ? "the end"
                : Bytes.copyOf(bytes.toArray(), offset, length).toHex();
    }
}
