package org.dssflux.codec.datatype;

import java.util.Locale;
import java.util.regex.Pattern;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.dssflux.codec.value.Text;

/** The tokens of an expression: words, which include numbers, and single characters. */
final class Tokens {
    private static final int LONGEST_QUOTE = 40;
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

    private final String text;
    private int start;
    private int end;

    Tokens(String text) {
        this.text = text;
        advance();
    }

    /** Returns the current token in lower case, which is empty at the end. */
    String current() {
        return text.substring(start, end).toLowerCase(Locale.ROOT);
    }

    /** Returns the current token as it was typed, fit for a message. */
    String quoted() {
        if (start == text.length()) {
            return "the end";
        }
        int shown = Math.min(end, start + LONGEST_QUOTE);
        return "\"" + Text.printable(text.substring(start, shown)) + (shown < end ? "...\"" : "\"");
    }

    int offset() {
        return start;
    }

    boolean atWord() {
        return start < text.length() && isWordCharacter(text.charAt(start));
    }

    /** Moves past the current token if it is this character. */
    boolean skip(char punctuation) {
        boolean found = start < text.length() && text.charAt(start) == punctuation;
        if (found) {
            advance();
        }
        return found;
    }

    void advance() {
        start = end;
        while (start < text.length() && isSpace(text.charAt(start))) {
            start++;
        }
        end = start < text.length() ? text.offsetByCodePoints(start, 1) : start;
        if (atWord() || text.startsWith("-", start)) {
            while (end < text.length() && isWordCharacter(text.charAt(end))) {
                end++;
            }
        }
    }

    ExpressionException error(Reason reason, String problem) {
        return errorAt(start, reason, problem);
    }

    ExpressionException errorAt(int offset, Reason reason, String problem) {
        // An editor shows neither a byte-order mark nor what a line ends with.
        String[] lines = LINE_END.split(text.substring(0, offset).replace(String.valueOf(BYTE_ORDER_MARK), ""), -1);
        String line = lines.length == 1 ? "" : "line " + lines.length + ", ";
        int column = lines[lines.length - 1].length() + 1;
        return new ExpressionException(reason, offset, line + "column " + column + ": " + problem);
    }

    private static boolean isWordCharacter(char character) {
        return character == '_' || (character < 0x80 && Character.isLetterOrDigit(character));
    }

    private static boolean isSpace(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character) || character == BYTE_ORDER_MARK;
    }
}
