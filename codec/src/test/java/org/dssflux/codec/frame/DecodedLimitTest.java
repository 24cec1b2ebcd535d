package org.dssflux.codec.frame;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.encode;
import static org.dssflux.codec.buffer.DssTypes.BYTE;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class DecodedLimitTest {
    private static final int LIMIT = 100_000;
    private static final List<String> LETTERS = nCopies(5000, "a");

    private static <T> byte[] frame(DssCodec<T> codec, T value) {
        return encode(List.of(value), Topic.of(TAG, codec), OOB);
    }

    private static void assertRefused(Flux<?> values) {
        assertThatThrownBy(values::blockLast)
                .hasMessageContaining("withMaxDecodedBytes")
                .hasFieldOrPropertyWithValue("reason", DssFormatException.Reason.LIMIT);
    }

    /** The bytes are within the limit, so only their objects can exceed it. */
    private static void assertAmplifies(byte[] frame, DssCodec<?> codec) {
        assertThat(frame.length).isLessThan(LIMIT);
        for (int piece : new int[] {7, frame.length}) {
            assertRefused(decode(frame, piece, Topic.of(TAG, codec), OOB.withMaxDecodedBytes(LIMIT)));
            assertThat(decode(frame, piece, Topic.of(TAG, codec), OOB.withMaxDecodedBytes(10 * LIMIT))
                            .count()
                            .block())
                    .isOne();
        }
    }

    private static <T> void assertAmplifies(DssCodec<T> codec, T value) {
        assertAmplifies(frame(codec, value), codec);
    }

    private static DssType<List<String>> nested(Function<DssReader, List<String>> reader) {
        return DssType.custom(
                151,
                "nested",
                (out, list) -> out.write(
                        DssTypes.BUFFER,
                        new DssWriter().write(STRING.list(), list).unload()),
                reader);
    }

    @Test
    void fiveMillionLettersAreRefusedByDefaultBeforeOneIsMade() {
        byte[] frame = frame(STRING.list(), nCopies(5_000_000, "a"));
        AtomicInteger made = new AtomicInteger();
        DssType<Integer> counted = STRING.map(letter -> made.incrementAndGet(), Object::toString);

        assertRefused(decode(frame, 65536, Topic.of(TAG, counted.list()), OOB));
        assertThat(made).hasValue(0);
        assertRefused(decode(frame, 65536, Topic.of(TAG, STRING.list()), OOB));
    }

    @Test
    void everyKindOfListCounts() {
        assertAmplifies(STRING.list(), LETTERS);
        assertAmplifies(STRING.repeated(), LETTERS);
        assertAmplifies(STRING.list().list(), nCopies(50, nCopies(100, "a")));
        assertAmplifies(STRING.list().list(), nCopies(5000, List.of()));
        assertAmplifies(DssTypes.INT32_ARRAY.list(), nCopies(5000, new int[0]));
        assertAmplifies(Item.codec(List.of(BYTE)), nCopies(5000, new Item<>(BYTE, List.of())));
    }

    @Test
    void theDevicesOfANodeCount() {
        List<NodeStats.Interface> devices = nCopies(1500, new NodeStats.Interface("a", 0, 0, 0, 0, 0, 0));
        assertAmplifies(
                DssTypes.NODE_STAT, new NodeStats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, Timeval.ZERO, List.of(), devices));
    }

    @Test
    void copiesOfADefaultCount() {
        MessageCodec<int[]> older = MessageCodec.of(() -> new int[0]).extensible();
        MessageCodec<int[]> newer = MessageCodec.<int[], int[]>of(
                        array -> array, item(DssTypes.INT32_ARRAY, array -> array, new int[1000]))
                .extensible();
        assertAmplifies(frame(older.list(), nCopies(100, new int[0])), newer.list());
    }

    @Test
    void whatACustomTypeReadsCounts() {
        assertAmplifies(nested(in -> in.readNested(Mode.PLAIN).read(STRING.list())), LETTERS);
        assertAmplifies(
                DssType.<List<String>>custom(
                        152,
                        "loop",
                        (out, list) -> list.forEach(text -> out.writeField(STRING, text)),
                        in -> IntStream.range(0, LETTERS.size())
                                .mapToObj(i -> in.readField(STRING))
                                .toList()),
                LETTERS);
    }

    @Test
    void aCustomTypeCannotSwallowTheRefusal() {
        assertAmplifies(
                nested(in -> {
                    try {
                        return in.readNested(Mode.PLAIN).read(STRING.list());
                    } catch (DssFormatException refused) {
                        return List.of();
                    }
                }),
                LETTERS);
    }

    @Test
    void aReaderThatIsKeptNoLongerCounts() {
        DssType<DssReader> kept = DssType.custom(151, "nested", (out, in) -> {}, in -> in.readNested(Mode.PLAIN));
        byte[] frame = frame(nested(in -> List.of()), LETTERS);
        assertThat(decode(frame, 999, Topic.of(TAG, kept), OOB.withMaxDecodedBytes(LIMIT))
                        .map(in -> in.read(STRING.list()))
                        .blockLast())
                .isEqualTo(LETTERS);
    }

    @Test
    void bytesAfterAListCountToo() {
        List<Item<?>> items = List.of(
                new Item<>(INT32, List.of(1)),
                new Item<>(DssTypes.BYTE_OBJECT, List.of(Bytes.copyOf(new byte[LIMIT]))));
        DssCodec<List<Item<?>>> codec = Item.codec(List.of(INT32, DssTypes.BYTE_OBJECT));
        assertRefused(decode(frame(codec, items), 999, Topic.of(TAG, codec), OOB.withMaxDecodedBytes(LIMIT)));

        Topic<List<String>> texts = Topic.of(TAG, STRING.list());
        byte[] bare = encode(List.of(List.of("a".repeat(LIMIT))), texts, BARE);
        assertRefused(decode(bare, 999, texts, BARE.withMaxDecodedBytes(LIMIT)));
    }

    @Test
    void eachValueIsCountedAlone() {
        Topic<List<String>> topic = Topic.of(TAG, STRING.list());
        List<List<String>> values = nCopies(50, nCopies(1000, "a"));
        for (FrameOptions options : List.of(OOB, BARE)) {
            assertThat(decode(encode(values, topic, options), 999, topic, options.withMaxDecodedBytes(LIMIT))
                            .collectList()
                            .block())
                    .isEqualTo(values);
        }
    }

    @Test
    void anArrayIsBoundedByTheFrameLimitAlone() {
        byte[] frame = frame(DssTypes.INT32_ARRAY, new int[LIMIT]);
        assertThat(decode(frame, 999, Topic.of(TAG, DssTypes.INT32_ARRAY), OOB.withMaxDecodedBytes(LIMIT))
                        .blockLast())
                .hasSize(LIMIT);
    }

    @Test
    void theLimitFollowsALargerFrameLimitUnlessItIsSet() {
        assertThat(OOB.withMaxFrameBytes(1000).maxDecodedBytes()).isEqualTo(96 << 20);
        assertThat(OOB.withMaxFrameBytes(1 << 30).maxDecodedBytes()).isEqualTo(3L << 29);
        assertThat(OOB.withMaxDecodedBytes(5).withMaxFrameBytes(1 << 30).maxDecodedBytes())
                .isEqualTo(5);
        assertThatIllegalArgumentException().isThrownBy(() -> OOB.withMaxDecodedBytes(0));
    }
}
