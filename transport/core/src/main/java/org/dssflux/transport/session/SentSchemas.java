package org.dssflux.transport.session;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/** The schemas that one connection has carried to the peer, by their numbers. */
final class SentSchemas {
    /** The highest number. */
    static final int MAX_COUNT = 1024;

    /** The numbers start again once this much text has been sent, which lets the peer forget it. */
    private static final int MAX_CHARS = 256 * 1024;

    private static final int PIECE_BYTES = 8 * 1024;

    private final FrameWriter writer;
    private final Map<Schema, Integer> numbers = new HashMap<>();
    private long chars;

    SentSchemas(FrameWriter writer) {
        this.writer = writer;
    }

    /** Returns the numbers of schemas that one signal refers to, 0 for null, and first sends those that the peer lacks. */
    int[] refer(@Nullable Schema... schemas) {
        if ((numbers.size() + schemas.length > MAX_COUNT || chars > MAX_CHARS)
                && !Arrays.stream(schemas).allMatch(schema -> schema == null || numbers.containsKey(schema))) {
            numbers.clear();
            chars = 0;
        }
        int[] found = new int[schemas.length];
        for (int i = 0; i < found.length; i++) {
            Schema schema = schemas[i];
            Integer known = schema == null ? Integer.valueOf(0) : numbers.get(schema);
            found[i] = known != null ? known : send(Objects.requireNonNull(schema));
        }
        return found;
    }

    private int send(Schema schema) {
        int number = numbers.size() + 1;
        numbers.put(schema, number);
        chars += schema.toString().length();
        byte[] text = schema.toString().getBytes(StandardCharsets.UTF_8);
        for (int at = 0; at < text.length; at += PIECE_BYTES) {
            int length = Math.min(PIECE_BYTES, text.length - at);
            writer.signal(new Signal.SchemaPiece(number, Bytes.copyOf(text, at, length), at + length == text.length));
        }
        return number;
    }
}
