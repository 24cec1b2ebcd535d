package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.Vector;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.codec.testkit.OperatorVerifier;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** Open MPI's buffers through the decoder, cut at every byte. */
class EveryCutTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    static Stream<Vector> all() {
        return Stream.concat(Vector.packedByOpenMpi().stream(), Vector.foreign().stream())
                .filter(vector -> !vector.mayBeRefused());
    }

    static Stream<Vector> some() {
        List<Vector> small = all().filter(vector -> vector.bytes().size() < 300).toList();
        return Stream.iterate(0, i -> i < small.size(), i -> i + 37).map(small::get);
    }

    @ParameterizedTest
    @MethodSource("some")
    void someVectors(Vector vector) {
        check(vector);
    }

    @Tag("long")
    @Timeout(900)
    @ParameterizedTest
    @MethodSource("all")
    void allVectors(Vector vector) {
        check(vector);
    }

    /** Each item is a message of a bare stream here, so that only the type's layout tells where it ends. */
    @ParameterizedTest
    @MethodSource("all")
    void anItemComesOutWithItsLastByte(Vector vector) {
        byte[] bytes = vector.bytes().toArray();
        DssReader boundaries = new DssReader(bytes, vector.mode());
        for (Item<?> item : vector.unpacked()) {
            int start = (int) boundaries.offset();
            boundaries.read(item.type().list());
            ByteBuf input = Unpooled.wrappedBuffer(bytes, start, (int) boundaries.offset() - start);
            Unpacker<?> unpacker =
                    new Unpacker<>(Topic.of(TAG, item.type().list()).withMode(vector.mode()), BARE);
            while (input.readableBytes() > 1) {
                assertThat(unpacker.next(input.readSlice(1))).isNull();
            }
            assertThat(unpacker.next(input)).isEqualTo(item.values());
        }
    }

    private static void check(Vector vector) {
        List<Item<?>> items = vector.unpacked();
        check(vector, vector.codec(), List.of(items), false);
        if (items.stream().map(Item::type).distinct().count() == 1) {
            List<?> values = items.stream()
                    .flatMap(item -> item.values().stream())
                    .map(Optional::ofNullable)
                    .toList();
            check(vector, nullAsEmpty(items.get(0).type()), values, true);
        }
    }

    private static <T> DssType<Optional<T>> nullAsEmpty(DssType<T> type) {
        return type.map(Optional::ofNullable, value -> value.orElse(null));
    }

    private static void check(Vector vector, DssCodec<?> codec, List<?> expected, boolean bareToo) {
        Topic<?> topic = Topic.of(TAG, codec).withMode(vector.mode());
        byte[] frame = Streams.frame(vector.bytes().toArray());
        checkCuts(frame, topic, OOB, expected);
        if (bareToo) {
            checkCuts(vector.bytes().toArray(), topic, BARE, expected);
        }
        Set<?> known = Set.copyOf(expected);
        for (int length = 1; length < frame.length; length++) {
            StepVerifier.create(Streams.decode(Arrays.copyOf(frame, length), length, topic, OOB))
                    .thenConsumeWhile(known::contains)
                    .expectErrorMatches(error -> error instanceof DssFormatException fault
                            && fault.reason() == DssFormatException.Reason.TRUNCATED)
                    .verify(PATIENCE);
        }
        OperatorVerifier.ofDecoder(DssFlux.decode(topic), Bytes.copyOf(frame)).verify();
    }

    private static void checkCuts(byte[] bytes, Topic<?> topic, FrameOptions options, List<?> expected) {
        for (int cut = 0; cut <= bytes.length; cut++) {
            Flux<ByteBuf> halves = Flux.just(
                    Unpooled.wrappedBuffer(bytes, 0, cut), Unpooled.wrappedBuffer(bytes, cut, bytes.length - cut));
            expectOneByOne(DssFlux.decode(topic, options).apply(halves), expected);
        }
        expectOneByOne(Streams.decode(bytes, 1, topic, options), expected);
    }

    private static void expectOneByOne(Flux<?> decoded, List<?> expected) {
        StepVerifier.Step<?> steps = StepVerifier.create(decoded, 0);
        for (Object value : expected) {
            steps = steps.thenRequest(1).expectNextMatches(found -> Objects.equals(found, value));
        }
        steps.expectComplete().verify(PATIENCE);
    }
}
