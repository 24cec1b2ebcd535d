package org.dssflux.codec.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.encode;
import static org.dssflux.codec.Streams.header;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.Streams.pieces;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.dssflux.codec.DssException;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.internal.Packer;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class LimitsTest {
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);
    private static final Topic<String> TEXTS = Topic.of(TAG, STRING);

    private static void assertOverLimit(Flux<?> values, String message) {
        StepVerifier.create(values.then())
                .expectErrorSatisfies(error -> assertThat(error)
                        .hasMessageContaining(message)
                        .hasFieldOrPropertyWithValue("reason", DssFormatException.Reason.LIMIT))
                .verify(Duration.ofSeconds(30));
    }

    @Test
    void aFrameOverSixtyFourMebibytesFailsAtItsHeader() {
        assertThat(new Unpacker<>(NUMBERS, OOB).next(Unpooled.wrappedBuffer(header(64 << 20))))
                .isNull();
        assertOverLimit(
                decode(header((64 << 20) + 1), 64, NUMBERS, OOB),
                "at offset 24: expected a frame of at most 67108864 bytes, found one of 67108865");
        assertOverLimit(decode(hex("ffffffff"), 4, NUMBERS, LENGTH), "found one of 4294967295");
    }

    @Test
    void withoutFramingTheLimitIsOnEachValue() {
        List<String> texts = Collections.nCopies(50, "x".repeat(91));
        FrameOptions small = BARE.withMaxFrameBytes(100);

        assertThat(decode(encode(texts, TEXTS, small), 33, TEXTS, small)
                        .collectList()
                        .block())
                .isEqualTo(texts);
        assertOverLimit(decode(encode(List.of("x".repeat(96)), TEXTS, BARE), 33, TEXTS, small), "size limit");
    }

    @Test
    void anImpossibleLengthInsideAValueFailsAtOnce() {
        byte[] start = hex("00000002 00000009 616161616161616100 7fffffff");

        assertOverLimit(
                pieces(start, 17)
                        .concatWith(Flux.never())
                        .transform(DssFlux.decode(Topic.of(TAG, STRING.list()), BARE)),
                "size limit");
    }

    @Test
    void theErrorDoesNotDependOnTheCut() {
        Topic<List<List<String>>> lists = Topic.of(TAG, STRING.list().list());
        byte[] bytes = hex("00000001 00000002 00000001 00000009 616161616161616100 7fffffff");

        for (int size = 1; size <= bytes.length; size++) {
            assertOverLimit(decode(bytes, size, lists, BARE), "at offset 29");
        }
    }

    @Test
    void thePackerStartsANewFrameRatherThanExceedTheLimit() {
        assertThat(encode(List.of(1, 2, 3), NUMBERS, LENGTH.withMaxFrameBytes(16)))
                .isEqualTo(hex("00000010 0000000100000001 0000000100000002 00000008 0000000100000003"));
    }

    @Test
    void aRefusedValueLeavesThePackerAsItWas() {
        Packer<String> packer = new Packer<>(TEXTS, LENGTH.withMaxFrameBytes(20));
        packer.add("a");
        assertThatThrownBy(() -> packer.add("x".repeat(12)))
                .isInstanceOf(DssException.class)
                .hasMessageContaining("21 bytes");
        assertThatThrownBy(() -> packer.add("\0")).isInstanceOf(IllegalArgumentException.class);
        packer.add("b");

        assertThat(Streams.consume(packer.take()))
                .isEqualTo(hex("00000014 00000001 00000002 6100 00000001 00000002 6200"));
    }

    @Test
    void valuesNestAHundredDeep() {
        Topic<Samples.Tree> trees = Topic.of(TAG, Samples.TREE);
        byte[] tooDeep = encode(List.of(Samples.chain(101)), trees, OOB);

        assertThat(decode(encode(List.of(Samples.chain(100)), trees, OOB), 7, trees, OOB)
                        .blockLast())
                .isEqualTo(Samples.chain(100));
        assertOverLimit(decode(tooDeep, 7, trees, OOB), "nested at most 100 deep");
        assertThat(decode(tooDeep, 7, trees, OOB.withMaxDepth(101)).blockLast()).isEqualTo(Samples.chain(101));
    }

    @Test
    void soDoBuffers() {
        DssBuffer buffer = new DssWriter().unload();
        for (int depth = 0; depth < 101; depth++) {
            buffer = new DssWriter().write(DssTypes.BUFFER, buffer).unload();
        }
        DssReader reader = buffer.reader();
        for (int depth = 0; depth < 100; depth++) {
            reader = reader.readNested(Mode.PLAIN);
        }
        DssReader deepest = reader;

        assertThatThrownBy(() -> deepest.readNested(Mode.PLAIN)).hasMessageContaining("nested at most 100 deep");
    }

    @Test
    void aSixtyMebibyteFrameDecodesInHalfThatMemory() {
        ProcessBuilder jvm = new ProcessBuilder(
                Child.javaCommand(List.of("-Xmx32m", "-XX:MaxDirectMemorySize=32m"), HugeFrame.class));
        // What switches Open MPI's mode must not switch ours.
        jvm.environment().put("OMPI_MCA_dss_buffer_type", "described");

        try (Child child = Child.start(jvm)) {
            assertThat(child.awaitSuccess()).contains("504000 equal values in a frame of 63000004 bytes");
        }
    }

    /** Decodes one frame that holds one item of many PSTATs. */
    static final class HugeFrame {
        private static final int CHUNKS = 1000;
        private static final int VALUES_PER_CHUNK = 504;

        public static void main(String[] arguments) {
            ProcessStats stats = Samples.stats("n1", 3);
            DssWriter writer = new DssWriter();
            Collections.nCopies(VALUES_PER_CHUNK, stats).forEach(value -> writer.writeField(PSTAT, value));
            byte[] values = writer.unload().bytes().toArray();
            int length = 4 + CHUNKS * values.length;
            ByteBuf start = Unpooled.buffer().writeBytes(header(length)).writeInt(CHUNKS * VALUES_PER_CHUNK);

            long equal = Flux.range(0, CHUNKS)
                    .map(i -> PooledByteBufAllocator.DEFAULT
                            .directBuffer(values.length)
                            .writeBytes(values))
                    .startWith(start)
                    .transform(DssFlux.decode(Topic.of(TAG, PSTAT)))
                    .filter(stats::equals)
                    .count()
                    .block();
            System.out.println(equal + " equal values in a frame of " + length + " bytes");
        }
    }
}
