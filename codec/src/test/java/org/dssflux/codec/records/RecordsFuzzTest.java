package org.dssflux.codec.records;

import static org.dssflux.fixtures.RandomValues.unfolded;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.RandomValues;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** Both decoders of derived records. The first byte picks the type, the second the encoding and the cut. */
@Tag("fuzz")
class RecordsFuzzTest {
    private static final List<FrameOptions> OPTIONS = Stream.of(Trips.COMPACT, Streams.LENGTH, Streams.BARE)
            .map(options -> options.withMaxFrameBytes(1 << 20).withMaxDecodedBytes(1 << 22))
            .toList();

    static Stream<byte[]> seeds() {
        return IntStream.range(0, Zoo.ALL.size())
                .boxed()
                .flatMap(type -> IntStream.range(0, OPTIONS.size())
                        .mapToObj(options -> Streams.join(
                                new byte[] {type.byteValue(), (byte) options},
                                encoded(Zoo.ALL.get(type), OPTIONS.get(options)))));
    }

    static <T> byte[] encoded(Class<T> type, FrameOptions options) {
        RandomValues random = new RandomValues(1);
        return Streams.encode(List.of(random.of(type), random.of(type)), Topic.of(Streams.TAG, type), options);
    }

    @MethodSource("seeds")
    @FuzzTest
    void payload(byte[] input) {
        if (input.length < 3) {
            return;
        }
        Topic<?> topic = Topic.of(Streams.TAG, Zoo.ALL.get((input[0] & 0xFF) % Zoo.ALL.size()));
        FrameOptions options = OPTIONS.get((input[1] & 0xFF) % OPTIONS.size());
        byte[] bytes = Arrays.copyOfRange(input, 2, input.length);
        Object whole = outcome(bytes, topic, options, 0);
        Object cut = outcome(bytes, topic, options, (input[1] & 0xFF) % bytes.length);
        if (!whole.equals(cut)) {
            throw new AssertionError(topic + " gives " + whole + ", but cut " + cut);
        }
    }

    private static Object outcome(byte[] bytes, Topic<?> topic, FrameOptions options, int cut) {
        try {
            return unfolded(Trips.decode(bytes, topic, options, cut));
        } catch (DssFormatException fault) {
            // A cause is a constructor's refusal. These would be faults of the decoder's own.
            if (fault.getCause() instanceof IndexOutOfBoundsException
                    || fault.getCause() instanceof ClassCastException
                    || fault.getCause() instanceof NegativeArraySizeException) {
                throw fault;
            }
            return fault.reason();
        }
    }
}
