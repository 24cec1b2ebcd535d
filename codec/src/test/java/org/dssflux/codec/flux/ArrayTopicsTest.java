package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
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
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class ArrayTopicsTest {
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
        assertThat(new DssWriter(vector.mode(), Reals.SIX_DECIMALS)
                        .write(type, array)
                        .unload()
                        .bytes())
                .isEqualTo(vector.bytes());
        assertThat(elements(array))
                .zipSatisfy(
                        vector.unpacked().get(0).values(),
                        (found, listed) -> assertThat(found).isEqualTo(narrowed((Number) listed, found)));

        Topic<A> topic = Topic.of(TAG, type).withMode(vector.mode());
        for (int size : new int[] {1, 11, 4096}) {
            assertThat(decode(frame(bytes), size, topic, OOB).single().block()).isEqualTo(array);
            assertThat(decode(frame(bytes), size, topic.withSlices(), OOB)
                            .concatMapIterable(ArrayTopicsTest::elements)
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
        Topic<int[]> topic = Topic.of(TAG, DssTypes.INT32_ARRAY).withSlices();

        List<int[]> slices = decode(encode(List.of(numbers), topic, OOB), 1 << 20, topic, OOB)
                .collectList()
                .block();

        assertThat(slices).allMatch(slice -> slice.length > 0 && slice.length <= 4096);
        assertThat(slices.stream().flatMapToInt(Arrays::stream).toArray()).isEqualTo(numbers);
    }

    @Test
    void theNumbersBeforeABadOneAreDelivered() {
        byte[] bytes = hex("00000003 00000002 3100 00000002 3200 00000002 7800");

        StepVerifier.create(
                        decode(bytes, 100, Topic.of(TAG, DssTypes.DOUBLE_ARRAY).withSlices(), BARE)
                                .concatMap(slice -> Flux.fromIterable(elements(slice))))
                .expectNext(1.0, 2.0)
                .verifyError(DssFormatException.class);
    }

    static Stream<FrameOptions> framings() {
        return Stream.of(OOB, LENGTH, BARE);
    }

    @ParameterizedTest
    @MethodSource("framings")
    void anArrayIsOneValue(FrameOptions options) {
        List<double[]> arrays = IntStream.of(3, 0, 10_000, 2, 0)
                .mapToObj(length -> IntStream.range(0, length).asDoubleStream().toArray())
                .toList();
        Topic<double[]> topic = Topic.of(TAG, DssTypes.DOUBLE_ARRAY);

        for (int size : new int[] {1, 1500, 1 << 20}) {
            assertThat(decode(encode(arrays, topic, options), size, topic, options)
                            .collectList()
                            .block())
                    .containsExactlyElementsOf(arrays);
        }
    }

    @ParameterizedTest
    @MethodSource("framings")
    void anArrayAboveTheLimitNeedsSlices(FrameOptions options) {
        List<int[]> arrays = List.of(new int[] {7}, IntStream.range(0, 1000).toArray());
        Topic<int[]> topic = Topic.of(TAG, DssTypes.INT32_ARRAY);
        FrameOptions small = options.withMaxFrameBytes(100);

        assertThatThrownBy(() -> encode(arrays, topic, small)).hasMessageContaining("withSlices()");
        StepVerifier.create(
                        decode(encode(arrays, topic, options), 64, topic, small).ignoreElements())
                .verifyErrorSatisfies(error ->
                        assertThat(error).isInstanceOf(DssFormatException.class).hasMessageContaining("withSlices()"));
        assertThat(decode(encode(arrays, topic.withSlices(), small), 64, topic.withSlices(), small)
                        .toStream()
                        .flatMapToInt(Arrays::stream))
                .containsExactlyElementsOf(
                        arrays.stream().flatMapToInt(Arrays::stream).boxed().toList());
    }

    @Test
    void slicesAreForArraysAndLeaveTheSchemaAlone() {
        Topic<int[]> topic = Topic.of(TAG, DssTypes.INT32_ARRAY);

        assertThat(List.of(topic.schema(), topic.withSlices().schema())).containsOnly("int32");
        assertThatThrownBy(Topic.of(TAG, DssTypes.INT32)::withSlices).isInstanceOf(IllegalStateException.class);
    }
}
