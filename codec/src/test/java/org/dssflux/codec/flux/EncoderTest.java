package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.chunks;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.OperatorVerifier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;

class EncoderTest {
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);
    private static final Topic<String> TEXTS = Topic.of(TAG, STRING);

    @Test
    void aLoneValueLeavesAtOnce() {
        TestPublisher<Integer> source = TestPublisher.create();
        TestSubscriber<byte[]> subscriber = TestSubscriber.create();
        source.flux()
                .transform(DssFlux.encode(NUMBERS, LENGTH))
                .map(Streams::consume)
                .subscribe(subscriber);

        source.next(5);

        assertThat(subscriber.getReceivedOnNext()).containsExactly(hex("00000008 00000001 00000005"));
    }

    @Test
    void valuesGatherWhileThereIsNoDemand() {
        TestPublisher<Integer> source = TestPublisher.create();

        StepVerifier.create(
                        source.flux().transform(DssFlux.encode(NUMBERS, LENGTH)).map(Streams::consume), 0)
                .then(() -> source.next(1).next(2).complete())
                .thenRequest(1)
                .assertNext(chunk -> assertThat(chunk).isEqualTo(hex("00000010 0000000100000001 0000000100000002")))
                .verifyComplete();
    }

    @Test
    void readyValuesGatherIntoChunksOfWholeFrames() {
        List<byte[]> chunks = chunks(IntStream.range(0, 5000).boxed().toList(), NUMBERS, OOB);

        assertThat(chunks).extracting(chunk -> chunk.length).containsExactly(16_384, 16_384, 7424);
        assertThat(Flux.fromIterable(chunks)
                        .concatMap(chunk -> decode(chunk, 999, NUMBERS, OOB))
                        .collectList()
                        .block())
                .isEqualTo(IntStream.range(0, 5000).boxed().toList());
    }

    @Test
    void itPrefetchesByBytes() {
        assertThat(pulledWithoutDemand("x".repeat(7))).isEqualTo(1024);
        assertThat(pulledWithoutDemand("x".repeat(100_000))).isEqualTo(1);
    }

    private static int pulledWithoutDemand(String text) {
        AtomicInteger pulled = new AtomicInteger();
        Flux.range(0, 100_000)
                .map(i -> text)
                .doOnNext(any -> pulled.incrementAndGet())
                .transform(DssFlux.encode(TEXTS, BARE))
                .subscribe(TestSubscriber.builder().initialRequest(0).build());
        return pulled.get();
    }

    @Test
    void splitChunksAreTheSameStream() {
        List<String> texts = List.of("a", "b".repeat(40_000), "c", "d".repeat(20_000));
        List<byte[]> chunks = chunks(texts, TEXTS, OOB.withFramesSplit());

        assertThat(chunks).allMatch(chunk -> chunk.length <= 16_384);
        assertThat(decode(Streams.join(chunks.toArray(byte[][]::new)), 5000, TEXTS, OOB)
                        .collectList()
                        .block())
                .isEqualTo(texts);
    }

    @Test
    void valuesBeforeOneThatCannotBePackedAreSent() {
        TestPublisher<String> source = TestPublisher.<String>createCold().next("a", "\0", "b");

        StepVerifier.create(source.flux().transform(DssFlux.encode(TEXTS)).transform(DssFlux.decode(TEXTS)))
                .expectNext("a")
                .expectError(IllegalArgumentException.class)
                .verifyThenAssertThat()
                .hasDiscarded("\0");
        source.assertCancelled();
    }

    @Test
    void valuesBeforeTheSourcesErrorAreSent() {
        Flux<Integer> failing = Flux.just(1, 2).concatWith(Flux.error(new IOException("broken")));

        StepVerifier.create(failing.transform(DssFlux.encode(NUMBERS)).transform(DssFlux.decode(NUMBERS)))
                .expectNext(1, 2)
                .verifyErrorMessage("broken");
    }

    @Test
    void nothingLeaksAtAnyCancel() {
        for (FrameOptions options : List.of(OOB, LENGTH.withFramesSplit(), BARE)) {
            OperatorVerifier.<String>ofEncoder(
                            (texts, allocator) ->
                                    texts.transform(DssFlux.encode(TEXTS, options.withAllocator(allocator))),
                            Collections.nCopies(12, "x".repeat(7000)))
                    .verify();
        }
    }

    @Test
    void orderHoldsWhenEachStageHasItsOwnThread() {
        Flux<Integer> again = Flux.range(0, 20_000)
                .publishOn(Schedulers.boundedElastic(), 7)
                .transform(DssFlux.encode(NUMBERS))
                .publishOn(Schedulers.boundedElastic(), 2)
                .transform(DssFlux.decode(NUMBERS))
                .publishOn(Schedulers.boundedElastic(), 64);

        StepVerifier.create(again)
                .expectNextSequence(IntStream.range(0, 20_000).boxed().toList())
                .expectComplete()
                .verify(Duration.ofSeconds(100));
    }
}
