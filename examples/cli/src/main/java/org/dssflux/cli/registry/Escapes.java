package org.dssflux.cli.registry;

import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dssflux.codec.value.Text;

/** Text in a column, where {@code \xHH} is one byte. No two texts look the same, and ordinary ones stay as they are. */
final class Escapes {
    private static final HexFormat BYTES = HexFormat.of().withPrefix("\\x");
    private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
    private static final Pattern RUN = Pattern.compile("(?:\\\\x\\p{XDigit}{2})++");

    private Escapes() {}

    static String escape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll("\\\\x5cx$1")
                .codePoints()
                .mapToObj(Character::toString)
                .map(letter -> Text.printable(letter).equals(letter) ? letter : BYTES.formatHex(Text.toBytes(letter)))
                .collect(Collectors.joining());
    }

    static String unescape(String text) {
        return RUN.matcher(text).replaceAll(Escapes::decode);
    }

    private static String decode(MatchResult run) {
        byte[] bytes = BYTES.parseHex(run.group());
        return Matcher.quoteReplacement(Text.fromBytes(bytes, 0, bytes.length));
    }
}
