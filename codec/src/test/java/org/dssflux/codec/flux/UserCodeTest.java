package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.datatype.DatatypeFlux;
import org.dssflux.codec.datatype.Memory;
import org.dssflux.codec.datatype.Predefined;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CountingAllocator;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** The operators among a user's hooks, and with user code that throws what Reactor deems fatal. */
class UserCodeTest {
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);
    private static final Topic<Integer> FAILING_AT_TWO =
            Topic.of(TAG, INT32.map(UserCodeTest::notTwo, UserCodeTest::notTwo));
    private static final String ONE = "0000000100000001";
    private static final String TWO = "0000000100000002";

    private final CountingAllocator allocator = new CountingAllocator();

    @AfterEach
    void nothingLeaked() {
        allocator.assertNoLeaks();
    }

    private static int notTwo(int number) {
        if (number == 2) {
            throw new NoClassDefFoundError("Missing");
        }
        return number;
    }

    private static void failsWithTheError(StepVerifier.LastStep steps) {
        steps.expectError(NoClassDefFoundError.class).verify(Duration.ofSeconds(30));
    }

    private ByteBuf chunk(String digits) {
        return allocator.copyOf(Bytes.fromHex(digits));
    }

    private Flux<Bytes> encoded(Publisher<Integer> values, Topic<Integer> topic) {
        return DssFlux.encode(topic, BARE.withAllocator(allocator))
                .apply(values)
                .map(chunk -> Bytes.copyOf(Streams.consume(chunk)));
    }

    static Stream<Named<Function<Flux<ByteBuf>, Flux<?>>>> consumers() {
        DatatypeFlux ints = DatatypeFlux.of(Memory.of(new int[100]), 100, Predefined.INT);
        return Stream.of(
                Named.of("decode", chunks -> chunks.transform(DssFlux.decode(NUMBERS, BARE))),
                Named.of("unpack", chunks -> ints.unpack(chunks).flux()));
    }

    @ParameterizedTest
    @MethodSource("consumers")
    void aQueuedBufferIsReleasedOnceUnderAUsersDiscardHook(Function<Flux<ByteBuf>, Flux<?>> consumer) {
        ByteBuf shared =
                PooledByteBufAllocator.DEFAULT.buffer().writeBytes(hex(ONE)).retain();
        List<String> others = new ArrayList<>();
        // Each waits in a list for an end that never comes.
        Flux<ByteBuf> source = Flux.merge(
                Flux.just(shared).concatWith(Flux.never()).collectList().flatMapIterable(all -> all),
                Flux.just("other").concatWith(Flux.never()).collectList().thenMany(Flux.empty()));

        Disposable running = consumer.apply(source)
                .doOnDiscard(ByteBuf.class, ByteBuf::release)
                .doOnDiscard(String.class, others::add)
                .subscribe();
        running.dispose();

        assertThat(shared.refCnt()).isOne();
        assertThat(others).containsExactly("other");
        shared.release();
    }

    @Test
    void aCodecThatThrowsFailsTheStreamAfterTheValuesBefore() {
        failsWithTheError(
                StepVerifier.create(encoded(Flux.just(1, 2, 3), FAILING_AT_TWO)).expectNext(Bytes.fromHex(ONE)));
        failsWithTheError(StepVerifier.create(Flux.fromIterable(List.of(chunk(ONE + TWO), chunk(ONE)))
                        .transform(DssFlux.decode(FAILING_AT_TWO, BARE)))
                .expectNext(1));
    }

    @Test
    void aSourceThatThrowsFromRequestFailsTheStreamAfterTheValuesBefore() {
        Flux<Integer> source = Flux.range(1, 3).map(UserCodeTest::notTwo);

        failsWithTheError(StepVerifier.create(encoded(source, NUMBERS)).expectNext(Bytes.fromHex(ONE)));
        failsWithTheError(StepVerifier.create(source.map(n -> chunk(ONE)).transform(DssFlux.decode(NUMBERS, BARE)), 0)
                .thenRequest(5)
                .expectNext(1));
    }

    @ParameterizedTest
    @MethodSource("consumers")
    void aSourceThatThrowsFromSubscribeOrRequestFailsItsConsumer(Function<Flux<ByteBuf>, Flux<?>> consumer) {
        failsWithTheError(StepVerifier.create(consumer.apply(Flux.from(subscriber -> notTwo(2)))));
        failsWithTheError(
                StepVerifier.create(consumer.apply(Flux.<ByteBuf>never().doOnRequest(count -> notTwo(2)))));
    }

    @Test
    void aSourceThatThrowsFromCancelHidesNoErrorAndLeaksNothing() {
        Flux<ByteBuf> source =
                Flux.just(chunk(ONE + ONE + ONE)).concatWith(Flux.never()).doOnCancel(() -> notTwo(2));
        StepVerifier.create(source.transform(DssFlux.decode(NUMBERS, BARE)), 1)
                .expectNext(1)
                .thenCancel()
                .verify();

        Flux<Integer> values = Flux.just(1, 2, 3).hide().doOnCancel(() -> {
            throw new LinkageError("from cancel");
        });
        failsWithTheError(StepVerifier.create(encoded(values, FAILING_AT_TWO)).expectNext(Bytes.fromHex(ONE)));
    }

    @Test
    void aSubscriberThatThrowsIsToldAndItsSourceCancelled() {
        Sinks.Many<ByteBuf> source = Sinks.many().unicast().onBackpressureBuffer();

        failsWithTheError(StepVerifier.create(
                        source.asFlux().transform(DssFlux.decode(NUMBERS, BARE)).map(UserCodeTest::notTwo))
                .then(() -> source.tryEmitNext(chunk(ONE + TWO + ONE)))
                .expectNext(1));
        assertThat(source.currentSubscriberCount()).isZero();
    }
}
