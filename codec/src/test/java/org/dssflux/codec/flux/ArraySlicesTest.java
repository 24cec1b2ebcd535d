package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.encode;
import static org.dssflux.codec.Streams.frame;
import static org.dssflux.codec.Streams.hex;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Vector;
import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class ArraySlicesTest {
    private static final Map<String, ArrayType<?>> ARRAYS = Map.ofEntries(
            Map.entry("byte", DssTypes.BYTE_ARRAY),
            Map.entry("int8", DssTypes.INT8_ARRAY),
            Map.entry("uint8", DssTypes.UINT8_ARRAY),
            Map.entry("int16", DssTypes.INT16_ARRAY),
            Map.entry("uint16", DssTypes.UINT16_ARRAY),
            Map.entry("int32", DssTypes.INT32_ARRAY),
            Map.entry("uint32", DssTypes.UINT32_ARRAY),
            Map.entry("int64", DssTypes.INT64_ARRAY),
            Map.entry("uint64", DssTypes.UINT64_ARRAY),
            Map.entry("float", DssTypes.FLOAT_ARRAY),
            Map.entry("double", DssTypes.DOUBLE_ARRAY));

    static Stream<Vector> numbers() {
        return Vector.packedByOpenMpi().stream()
                .filter(vector -> vector.packed().size() == 1)
                .filter(vector ->
                        ARRAYS.containsKey(vector.packed().get(0).type().name()));
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void arraysAreOpenMpisItems(Vector vector) {
        check(vector, ARRAYS.get(vector.packed().get(0).type().name()));
    }

    private static <A> void check(Vector vector, ArrayType<A> type) {
        byte[] bytes = vector.bytes().toArray();
        A array = new DssReader(bytes, vector.mode()).read(type);
        assertThat(new DssWriter(vector.mode()).write(type, array).unload().bytes())
                .isEqualTo(vector.bytes());
        assertThat(elements(array))
                .zipSatisfy(
                        vector.unpacked().get(0).values(),
                        (found, listed) -> assertThat(found).isEqualTo(narrowed((Number) listed, found)));

        for (int size : new int[] {1, 11, 4096}) {
            assertThat(decode(frame(bytes), size, Topic.of(TAG, type).withMode(vector.mode()), OOB)
                            .concatMapIterable(ArraySlicesTest::elements)
                            .collectList()
                            .block())
                    .isEqualTo(elements(array));
        }
    }

    /** An array of an unsigned type holds the bits, where a list holds the wider number. */
    private static Object narrowed(Number number, Object like) {
        if (like instanceof Byte) {
            return number.byteValue();
        } else if (like instanceof Short) {
            return number.shortValue();
        } else if (like instanceof Integer) {
            return number.intValue();
        }
        return number;
    }

    private static List<Object> elements(Object array) {
        return IntStream.range(0, Array.getLength(array))
                .mapToObj(i -> Array.get(array, i))
                .toList();
    }

    @Test
    void aLargeArrayArrivesInSmallSlices() {
        int[] numbers = IntStream.range(0, 100_000).toArray();
        Topic<int[]> topic = Topic.of(TAG, DssTypes.INT32_ARRAY);

        List<int[]> slices = decode(encode(List.of(numbers), topic, OOB), 1 << 20, topic, OOB)
                .collectList()
                .block();

        assertThat(slices).allMatch(slice -> slice.length > 0 && slice.length <= 4096);
        assertThat(slices.stream().flatMapToInt(Arrays::stream).toArray()).isEqualTo(numbers);
    }

    @Test
    void theNumbersBeforeABadOneAreDelivered() {
        byte[] bytes = hex("00000003 00000002 3100 00000002 3200 00000002 7800");

        StepVerifier.create(decode(bytes, 100, Topic.of(TAG, DssTypes.DOUBLE_ARRAY), BARE)
                        .concatMap(slice -> Flux.fromIterable(elements(slice))))
                .expectNext(1.0, 2.0)
                .verifyError(DssFormatException.class);
    }
}
