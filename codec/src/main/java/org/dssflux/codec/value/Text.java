package org.dssflux.codec.value;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * DSS strings as Java strings. On the wire a string is any run of non-zero bytes, which dssflux takes
 * as UTF-8. A byte that is not UTF-8 becomes the lone surrogate U+DC00 plus its value and is written
 * back as that byte, so any string survives being forwarded.
 */
public final class Text {
    private static final int ESCAPE = 0xDC00;

    private Text() {}

    /** Returns the string that these wire bytes stand for. */
    public static String fromBytes(byte[] bytes, int offset, int length) {
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    /**
     * Returns a string's wire bytes, without the terminator.
     *
     * @throws IllegalArgumentException if it holds U+0000, or half a surrogate pair that would not be read back
     */
    public static byte[] toBytes(String text) {
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException(
                    "a DSS string cannot hold U+0000 (at index " + text.indexOf(0) + "); use a BYTE_OBJECT");
        }
        if (isUnicode(text)) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        CharBuffer in = CharBuffer.wrap(text);
        ByteBuffer out = ByteBuffer.allocate(Math.multiplyExact(text.length(), 3));
        var encoder = StandardCharsets.UTF_8.newEncoder();
        while (encoder.encode(in, out, true).isError()) {
            char lone = in.get();
            if ((lone & 0xFF80) != (ESCAPE | 0x80)) {
                throw new IllegalArgumentException("half a surrogate pair at index " + (in.position() - 1));
            }
            out.put((byte) lone);
        }
        if (!fromBytes(out.array(), 0, out.position()).equals(text)) {
            throw new IllegalArgumentException(
                    "halves of surrogate pairs stand for bytes that would be read as another character; use a BYTE_OBJECT");
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Tells whether a string is proper Unicode: for a decoded one, whether its bytes were UTF-8. */
    public static boolean isUnicode(String text) {
        return text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    }

    /** Returns the longest start of a string that takes at most {@code maxBytes} on the wire. */
    public static String truncate(String text, int maxBytes) {
        int bytes = 0;
        int end = 0;
        while (end < text.length()) {
            int next = text.offsetByCodePoints(end, 1);
            bytes += toBytes(text.substring(end, next)).length;
            if (bytes > maxBytes) {
                break;
            }
            end = next;
        }
        return text.substring(0, end);
    }

    /**
     * Makes foreign text safe for one line of a terminal or log: control characters, line breaks,
     * direction overrides and bytes that are not UTF-8 become visible escapes.
     */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR,
                        Character.SURROGATE -> safe.append(escape(point));
                default -> safe.appendCodePoint(point);
            }
        });
        return safe.toString();
    }

    private static String escape(int point) {
        boolean oneByte = point < 0x80 || (point & ~0x7F) == (ESCAPE | 0x80);
        return oneByte ? String.format("\\x%02x", point & 0xFF) : String.format("\\u%04x", point);
    }
}
