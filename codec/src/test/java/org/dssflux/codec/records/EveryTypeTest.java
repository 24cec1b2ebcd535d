package org.dssflux.codec.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.records.Trips.COMPACT;
import static org.dssflux.fixtures.RandomValues.unfolded;

import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameDecoder;
import org.dssflux.fixtures.RandomValues;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded values of every supported type come back equal and in order. {@code -Dseeds} sets how many streams of each. */
class EveryTypeTest {
    private static final int SEEDS = Integer.getInteger("seeds", 20);

    static List<Class<?>> types() {
        return Zoo.ALL;
    }

    private static <T> List<T> values(Class<T> type, int seed, int count) {
        RandomValues random = new RandomValues(seed);
        return Stream.generate(() -> random.of(type)).limit(count).toList();
    }

    @ParameterizedTest
    @MethodSource("types")
    <T> void streamsComeBackInBothEncodingsAndModes(Class<T> type) {
        Topic<T> topic = Topic.of("zoo", type);
        for (int seed = 0; seed < SEEDS; seed++) {
            List<T> sent = values(type, seed, 30);
            Random cuts = new Random(seed);
            for (FrameOptions options : List.of(LENGTH, COMPACT, OOB.withSchemaFrame())) {
                Topic<T> inMode = topic.withMode(seed % 2 == 0 || options == COMPACT ? Mode.PLAIN : Mode.DESCRIBED);
                byte[] bytes = Streams.encode(sent, inMode, options);
                List<T> received = Trips.decode(
                        bytes,
                        inMode,
                        options,
                        cuts.ints(20, 0, bytes.length).sorted().toArray());

                assertThat(unfolded(received)).as("seed %d", seed).isEqualTo(unfolded(sent));
            }
            T first = sent.get(0);
            assertThat(unfolded(MessageCodec.of(type)
                            .fromBytes(MessageCodec.of(type).toBytes(first))))
                    .as("seed %d", seed)
                    .isEqualTo(unfolded(first));
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    <T> void atEverySplit(Class<T> type) {
        Topic<T> topic = Topic.of("zoo", type);
        for (int seed = 0; seed < Math.max(1, SEEDS / 20); seed++) {
            List<T> sent = values(type, seed, 2);
            Object expected = unfolded(sent);
            for (FrameOptions options :
                    type == Zoo.Empty.class ? List.of(LENGTH, COMPACT) : List.of(BARE, LENGTH, COMPACT)) {
                byte[] bytes = Streams.encode(sent, topic, options);
                for (int cut = 0; cut < bytes.length; cut++) {
                    assertThat(expected.equals(unfolded(Trips.decode(bytes, topic, options, cut))))
                            .as("seed %d, cut %d", seed, cut)
                            .isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    <T> void aBareValueIsGivenWithItsLastByte(Class<T> type) {
        Topic<T> topic = Topic.of("zoo", type);
        for (T sent : type == Zoo.Empty.class ? List.<T>of() : values(type, 1, 5)) {
            byte[] bytes = Streams.encode(List.of(sent), topic, BARE);
            FrameDecoder<T> decoder = new FrameDecoder<>(topic, BARE);
            T received = null;
            for (int i = 0; i < bytes.length; i++) {
                assertThat(received).isNull();
                received = decoder.next(Unpooled.wrappedBuffer(bytes, i, 1));
            }
            assertThat(unfolded(received)).isEqualTo(unfolded(sent));
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    <T> void aReaderWithoutTheClassesTurnsCompactBlocksIntoTheSameDss(Class<T> type) {
        Topic<T> topic = Topic.of(Streams.TAG, type);
        List<T> sent = values(type, 7, 30);

        List<Frame> frames = Trips.decode(
                Streams.encode(sent, topic, COMPACT),
                Topic.frames(Streams.TAG),
                COMPACT.withWriterSchema(Schema.parse(topic.describe().toString())));

        assertThat(frames)
                .map(Frame::payload)
                .isEqualTo(sent.stream()
                        .map(value -> new DssWriter()
                                .write(MessageCodec.of(type), value)
                                .unload()
                                .bytes())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("types")
    <T> void aVersionThatHasDroppedEverythingPassesOverIt(Class<T> type) {
        for (Encoding encoding : type.isRecord() ? Encoding.values() : new Encoding[0]) {
            for (T sent : values(type, 3, 5)) {
                assertThat(Trips.across(sent, Zoo.Empty.class, encoding)).isEqualTo(new Zoo.Empty());
            }
        }
    }
}
