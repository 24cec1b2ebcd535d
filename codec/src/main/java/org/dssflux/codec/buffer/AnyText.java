package org.dssflux.codec.buffer;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.dssflux.codec.value.Text;

/**
 * Any Java string as bytes without a zero. It is what {@link Text} gives wherever that reads back; U+0000 is {@code c0 80}, and
 * half a surrogate pair is the three bytes that UTF-8's rule gives for its number.
 */
final class AnyText {
    private AnyText() {}

    static byte[] toBytes(String text) {
        try {
            byte[] plain = Text.toBytes(text);
            if (Text.isUnicode(text) || fromBytes(plain, 0, plain.length).equals(text)) {
                return plain;
            }
        } catch (IllegalArgumentException needsEscapes) {
            return escaped(text);
        }
        return escaped(text);
    }

    private static byte[] escaped(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        text.codePoints().forEach(point -> {
            if (point == 0) {
                bytes.write(0xC0);
                bytes.write(0x80);
            } else if (Character.getType(point) == Character.SURROGATE) {
                bytes.write(0xED);
                bytes.write(0x80 | ((point >> 6) & 0x3F));
                bytes.write(0x80 | (point & 0x3F));
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(StandardCharsets.UTF_8));
            }
        });
        return bytes.toByteArray();
    }

    @SuppressWarnings("deprecation") // That constructor is exact for ASCII, and the cheapest.
    static String read(byte[] bytes, int from, int to) {
        return Ascii.covers(bytes, from, to) ? new String(bytes, 0, from, to - from) : fromBytes(bytes, from, to);
    }

    private static String fromBytes(byte[] bytes, int from, int to) {
        String unicode = new String(bytes, from, to - from, StandardCharsets.UTF_8);
        if (unicode.indexOf(0xFFFD) < 0) {
            return unicode;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
        CharBuffer out = CharBuffer.allocate(to - from);
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put(unescaped(in));
        }
        return out.flip().toString();
    }

    private static char unescaped(ByteBuffer in) {
        int first = in.get() & 0xFF;
        if (first == 0xC0 && in.hasRemaining() && in.get(in.position()) == (byte) 0x80) {
            in.get();
            return 0;
        } else if (first == 0xED && in.remaining() >= 2 && (in.getShort(in.position()) & 0xE0C0) == 0xA080) {
            return (char) (0xD000 | (in.get() & 0x3F) << 6 | (in.get() & 0x3F));
        }
        return (char) (0xDC00 | first);
    }
}
