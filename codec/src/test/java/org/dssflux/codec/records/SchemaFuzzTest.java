package org.dssflux.codec.records;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** The schema parser, and the readers made from what it accepts. The input is a schema, a zero byte, and a payload. */
@Tag("fuzz")
class SchemaFuzzTest {
    static Stream<byte[]> seeds() {
        return Zoo.ALL.stream()
                .flatMap(type -> Stream.of(Trips.COMPACT, Streams.LENGTH)
                        .map(options -> Streams.join(
                                MessageCodec.of(type).describe().toString().getBytes(StandardCharsets.UTF_8),
                                new byte[1],
                                RecordsFuzzTest.encoded(type, options))));
    }

    @MethodSource("seeds")
    @FuzzTest
    void schema(byte[] input) {
        int zero = IntStream.range(0, input.length)
                .filter(i -> input[i] == 0)
                .findFirst()
                .orElse(input.length);
        Schema schema;
        try {
            schema = Schema.parse(new String(input, 0, zero, StandardCharsets.UTF_8));
        } catch (IllegalArgumentException refused) {
            return;
        }
        byte[] payload = Arrays.copyOfRange(input, Math.min(zero + 1, input.length), input.length);
        for (Encoding encoding : Encoding.values()) {
            FrameOptions options = Streams.LENGTH
                    .withEncoding(encoding)
                    .withWriterSchema(schema)
                    .withMaxDecodedBytes(1 << 22);
            read(payload, () -> Topic.of(Streams.TAG, Zoo.ALL.get(input.length % Zoo.ALL.size())), options);
            read(payload, () -> Topic.of(Streams.TAG, schema.codec()), options);
            read(payload, () -> Topic.frames(Streams.TAG), options);
        }
    }

    private static void read(byte[] payload, Supplier<Topic<?>> topic, FrameOptions options) {
        try {
            Trips.decode(payload, topic.get(), options);
        } catch (DssFormatException | SchemaMismatchException refused) {
            if (refused.getCause() instanceof IndexOutOfBoundsException
                    || refused.getCause() instanceof ClassCastException) {
                throw refused;
            }
        }
    }
}
