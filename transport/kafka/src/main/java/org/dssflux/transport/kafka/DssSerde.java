package org.dssflux.transport.kafka;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * A codec as a Kafka {@link Serde}. It uses no headers and no registry, so it also serves the state stores of Kafka Streams.
 * Null stays null, and what cannot be written or read gives a {@link SerializationException}. Thread-safe.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class DssSerde<T> implements Serde<T> {
    /** {@link DssCodec#toBytes} starts with another byte. */
    private static final byte WITH_SCHEMA = (byte) 0xDF;

    private static final int SCHEMA_OFFSET = 1 + Integer.BYTES;
    private static final int MAX_WRITERS = 64;

    /** Equal sets and maps can differ in order, and NaNs in their bits. */
    private static final Pattern UNFIT_FOR_KEYS = Pattern.compile("\\b(?:set|map)(?=<)|\\b(?:float|double)\\b");

    private final DssCodec<T> codec;
    private final byte[] prefix;
    private final Schema[] others;
    private final boolean isForKeys;
    private final Map<ByteBuffer, Schema> writers = new ConcurrentHashMap<>();

    private DssSerde(DssCodec<T> codec, byte[] prefix, Schema[] others, boolean isForKeys) {
        this.codec = codec;
        this.prefix = prefix;
        this.others = others;
        this.isForKeys = isForKeys;
    }

    /** As {@link #of(DssCodec)}, with the codec that is derived from a class. */
    public static <T> DssSerde<T> of(Class<T> type) {
        return of(MessageCodec.of(type));
    }

    /** Returns a serde for values. Each carries its schema, so older and newer versions of a record can both read it. */
    public static <T> DssSerde<T> of(DssCodec<T> codec) {
        byte[] schema = codec.describe().toString().getBytes(StandardCharsets.UTF_8);
        ByteBuffer prefix = ByteBuffer.allocate(SCHEMA_OFFSET + schema.length);
        prefix.put(WITH_SCHEMA).putInt(schema.length).put(schema);
        return new DssSerde<>(codec, prefix.array(), new Schema[0], false);
    }

    /**
     * Returns a serde for values that carry only their schema's fingerprint. It reads such values of its own schema and of the
     * {@code others}, and whatever {@link #of(DssCodec)} has written.
     */
    public static <T> DssSerde<T> withoutSchema(DssCodec<T> codec, Schema... others) {
        return new DssSerde<>(codec, new byte[0], others.clone(), false);
    }

    /** As {@link #forKeys(DssCodec)}, with the codec that is derived from a class. */
    public static <T> DssSerde<T> forKeys(Class<T> type) {
        return forKeys(MessageCodec.of(type));
    }

    /**
     * Returns a serde for keys, which Kafka compares as bytes. Equal keys give equal bytes, whatever their classes are called.
     * It reads no other version of the record, whose keys would not meet its own.
     *
     * @throws IllegalArgumentException if the codec has a set, a map or a real
     */
    public static <T> DssSerde<T> forKeys(DssCodec<T> codec) {
        Matcher unfit = UNFIT_FOR_KEYS.matcher(codec.describe().toString());
        if (unfit.find()) {
            throw new IllegalArgumentException("a key cannot hold a " + unfit.group()
                    + ", since equal ones can differ in their bytes; use a sorted list or a whole number in "
                    + codec.describe());
        }
        return new DssSerde<>(codec, new byte[0], new Schema[0], true);
    }

    @Override
    public Serializer<T> serializer() {
        return (topic, value) -> write(topic, value);
    }

    @Override
    public Deserializer<T> deserializer() {
        return (topic, bytes) -> read(topic, bytes);
    }

    private byte @Nullable [] write(@Nullable String topic, @Nullable T value) {
        if (value == null) {
            return null;
        }
        try {
            byte[] body = codec.toBytes(value);
            byte[] bytes = Arrays.copyOf(prefix, prefix.length + body.length);
            System.arraycopy(body, 0, bytes, prefix.length, body.length);
            return bytes;
        } catch (IllegalArgumentException e) {
            throw failure("written to", topic, e);
        }
    }

    private @Nullable T read(@Nullable String topic, byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        try {
            return bytes.length > 0 && bytes[0] == WITH_SCHEMA ? readWithSchema(bytes) : codec.fromBytes(bytes, others);
        } catch (DssException | IllegalArgumentException e) {
            throw failure("read from", topic, e);
        }
    }

    private T readWithSchema(byte[] bytes) {
        if (isForKeys) {
            throw new DssException("it was written by a serde for values; write keys with DssSerde.forKeys");
        }
        int length = bytes.length < SCHEMA_OFFSET ? -1 : ByteBuffer.wrap(bytes).getInt(1);
        if (length < 0 || length > bytes.length - SCHEMA_OFFSET) {
            throw new DssException("it ends inside its schema");
        }
        int end = SCHEMA_OFFSET + length;
        byte[] body = Arrays.copyOfRange(bytes, end, bytes.length);
        return Arrays.equals(bytes, 0, end, prefix, 0, prefix.length)
                ? codec.fromBytes(body)
                : codec.fromBytes(body, writer(Arrays.copyOfRange(bytes, SCHEMA_OFFSET, end)));
    }

    private Schema writer(byte[] text) {
        if (writers.size() > MAX_WRITERS) {
            writers.clear();
        }
        return writers.computeIfAbsent(
                ByteBuffer.wrap(text), absent -> Schema.parse(new String(text, StandardCharsets.UTF_8)));
    }

    private SerializationException failure(String action, @Nullable String topic, RuntimeException cause) {
        return new SerializationException(
                (isForKeys ? "a key" : "a value") + " cannot be " + action + " " + topic + ": "
                        + Text.printable(String.valueOf(cause.getMessage())),
                cause);
    }
}
