package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.frame;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.Streams.join;
import static org.dssflux.codec.Streams.pieces;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CountingAllocator;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;

class DecoderTest {
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final CountingAllocator allocator = new CountingAllocator();

    @AfterEach
    void nothingLeaked() {
        allocator.assertNoLeaks();
    }

    private ByteBuf item(int number) {
        return allocator.buffer().writeInt(1).writeInt(number);
    }

    @Test
    void readsNoFurtherThanOneValueAheadOfDemand() {
        AtomicInteger pulled = new AtomicInteger();
        TestSubscriber<Integer> subscriber =
                TestSubscriber.builder().initialRequest(3).build();

        Flux.range(0, 1000)
                .map(this::item)
                .doOnNext(chunk -> pulled.incrementAndGet())
                .transform(DssFlux.decode(NUMBERS, BARE))
                .subscribe(subscriber);

        assertThat(subscriber.getReceivedOnNext()).containsExactly(0, 1, 2);
        assertThat(pulled).hasValue(4);
        subscriber.cancel();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1000})
    void deliversWholeValuesBeforeAFault(int pieceSize) {
        byte[] bytes = frame(hex("00000003 00000002 6100 00000002 6200 00000002 6363"));

        StepVerifier.create(decode(bytes, pieceSize, Topic.of(TAG, STRING), OOB), 0)
                .thenRequest(1)
                .expectNext("a")
                .thenRequest(1)
                .expectNext("b")
                .verifyErrorMessage("at offset 85: expected the zero byte that ends a string, found 63, in string");
    }

    @Test
    void deliversWholeValuesBeforeTheSourcesError() {
        Flux<ByteBuf> source =
                pieces(hex("00000003 00000001 00000002 0000"), 100).concatWith(Flux.error(new IOException("reset")));

        StepVerifier.create(source.transform(DssFlux.decode(NUMBERS, BARE)), 0)
                .thenRequest(2)
                .expectNext(1, 2)
                .verifyErrorMessage("reset");
    }

    @Test
    void aFaultCancelsTheSource() {
        TestPublisher<ByteBuf> source = TestPublisher.create();

        StepVerifier.create(source.flux().transform(DssFlux.decode(NUMBERS, BARE)))
                .then(() -> source.next(allocator.buffer().writeInt(-1)))
                .verifyError(DssFormatException.class);
        source.assertCancelled();
    }

    @Test
    void eachSubscriptionHasItsOwnState() {
        byte[] halfAnItem = join(frame(hex("00000001 00000007")), new byte[10]);

        StepVerifier.create(decode(halfAnItem, 5, NUMBERS, OOB).retry(2))
                .expectNext(7, 7, 7)
                .verifyError(DssFormatException.class);
    }

    @Test
    void releasesWhatAnOperatorUpstreamHasQueued() {
        TestSubscriber<Integer> subscriber =
                TestSubscriber.builder().initialRequest(1).build();
        Flux.range(0, 10)
                .map(this::item)
                .onBackpressureBuffer(16)
                .transform(DssFlux.decode(NUMBERS, BARE))
                .subscribe(subscriber);
        assertThat(allocator.live()).isGreaterThan(5);

        subscriber.cancel();
    }

    @Test
    void takesNothingAfterTheGapThatAnOverflowLeaves() {
        TestPublisher<ByteBuf> source = TestPublisher.createNoncompliant(
                TestPublisher.Violation.REQUEST_OVERFLOW, TestPublisher.Violation.DEFER_CANCELLATION);
        TestSubscriber<Integer> subscriber =
                TestSubscriber.builder().initialRequest(0).build();
        source.flux().transform(DssFlux.decode(NUMBERS, BARE)).subscribe(subscriber);

        source.next(item(1), item(2), item(3));
        subscriber.request(1);
        source.next(item(4));
        subscriber.request(10);

        assertThat(subscriber.getReceivedOnNext()).containsExactly(1, 2);
        assertThat(subscriber.expectTerminalError()).matches(Exceptions::isOverflow);
    }

    @Test
    void namesTheMistakeOfASourceThatReleasesItsBuffers() {
        TestPublisher<ByteBuf> source = TestPublisher.create();
        ByteBuf chunk = allocator.copyOf(Bytes.fromHex("000000020000000100000002"));

        StepVerifier.create(source.flux().transform(DssFlux.decode(NUMBERS, BARE)), 0)
                .then(() -> {
                    source.next(chunk);
                    chunk.release();
                })
                .thenRequest(5)
                .expectNext(1)
                .expectErrorSatisfies(error -> assertThat(error).hasMessageContaining("receive().retain()"))
                .verify(PATIENCE);
    }

    @Test
    void aReaderThatOverflowsTheStackFailsTheStream() {
        DssType<Integer> bottomless = INT32.map(DecoderTest::depthOf, number -> number);

        StepVerifier.create(
                        Flux.just(item(Integer.MAX_VALUE)).transform(DssFlux.decode(Topic.of(TAG, bottomless), BARE)))
                .expectError(StackOverflowError.class)
                .verify(PATIENCE);
    }

    private static int depthOf(int levels) {
        return levels == 0 ? 0 : depthOf(levels - 1) + 1;
    }

    @Test
    void emptyInputAndEmptyChunksAreNoValues() {
        Flux<ByteBuf> empties = Flux.fromIterable(List.of(0, 0)).map(allocator::buffer);

        StepVerifier.create(empties.transform(DssFlux.decode(NUMBERS)), 0).verifyComplete();
        StepVerifier.create(empties.transform(DssFlux.decode(NUMBERS, BARE)), 0).verifyComplete();
    }
}
