package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.transport.Batching;
import org.dssflux.transport.Limits;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The batch handler: where batches are cut, and that what is confirmed is stored. */
class BatchesTest extends StreamTestBase {
    private static final Batching HUNDREDS = Batching.of(100, Duration.ofSeconds(1));

    final List<List<Long>> batches = new ArrayList<>();
    final List<Sinks.Empty<Void>> stores = new ArrayList<>();
    final List<Progress> progress = new ArrayList<>();

    /** Each batch is stored when the test says so. */
    PeerPair storingOnCommand(Batching batching) {
        return inMemory(server().onBatch(NUMBERS, batching, (peer, batch) -> {
            batches.add(batch);
            stores.add(Sinks.empty());
            return stores.get(stores.size() - 1).asMono();
        }));
    }

    CompletableFuture<Void> send(PeerPair pair, Flux<Long> source) {
        return pair.toServer()
                .sendWithProgress(NUMBERS, source)
                .doOnNext(progress::add)
                .then()
                .toFuture();
    }

    void store(int... indexes) {
        Arrays.stream(indexes).forEach(index -> stores.get(index).tryEmitEmpty());
    }

    long confirmed() {
        return progress.get(progress.size() - 1).confirmed();
    }

    @Test
    void theLastPartialBatchIsStoredBeforeASourcesFailureEndsTheSend() {
        IllegalStateException broken = new IllegalStateException();
        var sent = send(storingOnCommand(HUNDREDS), numbers(250).concatWith(Mono.error(broken)));

        store(0, 1);
        assertThat(sent).isNotDone();
        store(2);

        assertThat(batches).extracting(List::size).containsExactly(100, 100, 50);
        assertThat(batches.stream().flatMap(List::stream)).isEqualTo(upTo(250));
        assertThat(catchThrowable(sent::join)).cause().isSameAs(broken);
        assertThat(confirmed()).isEqualTo(250);
    }

    @Test
    void aBatchThatFinishesEarlyIsConfirmedOnlyAfterThoseBeforeIt() {
        var sent = send(storingOnCommand(HUNDREDS.withConcurrency(2)), numbers(300));

        store(1);
        assertThat(confirmed()).isZero();
        assertThat(batches).hasSize(2);
        store(0);
        assertThat(confirmed()).isEqualTo(200);
        store(2);

        assertThat(sent).isCompleted();
        assertThat(confirmed()).isEqualTo(300);
    }

    @Test
    void aFailedBatchEndsTheStreamWithOnlyThoseBeforeItConfirmed() {
        var sent = send(storingOnCommand(HUNDREDS.withConcurrency(3)), endless());

        stores.get(1).tryEmitError(new IllegalStateException());
        store(2, 0);

        assertThat(failureOf(sent).reason()).isEqualTo(Reason.FAILED);
        assertThat(failureOf(sent).progress().confirmed()).isEqualTo(100);
        assertThat(batches).hasSize(3);
    }

    @Test
    void aBatchIsCutByTheAgeOfItsFirstValue() {
        PeerPair pair = storingOnCommand(HUNDREDS);
        Sinks.Many<Long> source = Sinks.many().unicast().onBackpressureBuffer();
        send(pair, source.asFlux());

        pair.advance(Duration.ofSeconds(5));
        source.tryEmitNext(1L);
        pair.advance(Duration.ofMillis(999));
        source.tryEmitNext(2L);
        assertThat(batches).isEmpty();
        pair.advance(Duration.ofMillis(1));
        source.tryEmitNext(3L);
        pair.advance(Duration.ofSeconds(5));
        assertThat(batches).containsExactly(List.of(1L, 2L));
        store(0);

        assertThat(batches).containsExactly(List.of(1L, 2L), List.of(3L));
    }

    @Test
    void batchesThatGatherCountAgainstTheBudgetAndAreCutShortByIt() {
        AtomicInteger handedOver = new AtomicInteger();
        PeerPair pair = inMemory(server().limits(Limits.defaults().withMaxMemoryBytes(MIB))
                .onBatch(BLOBS, (peer, batch) -> Mono.fromRunnable(() -> handedOver.addAndGet(batch.size()))));

        Flux.range(0, 20)
                .flatMap(n -> pair.toServer()
                        .send(BLOBS, Flux.just(blob(KIB)).repeat(499).concatWith(Flux.never())))
                .onErrorComplete()
                .subscribe();

        assertThat((20 * 500 - handedOver.get()) * (long) KIB)
                .as("still gathering")
                .isPositive()
                .isLessThan(pair.server().bytesHeld());
    }

    @Test
    void largeValuesMakeSmallBatches() {
        List<Integer> sizes = new ArrayList<>();
        PeerPair pair =
                inMemory(server().onBatch(BLOBS, (peer, batch) -> Mono.fromRunnable(() -> sizes.add(batch.size()))));

        pair.toServer().send(BLOBS, Flux.just(blob(MIB)).repeat(9)).block(PATIENCE);

        assertThat(sizes).containsExactly(4, 4, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatWasDeliveredIsHandedOverAfterACancelOrALostPeer(boolean cancel) {
        PeerPair pair = storingOnCommand(Batching.of(100, Duration.ofHours(1)));
        var sent = send(pair, numbers(150).concatWith(Flux.never()));
        store(0);

        if (cancel) {
            sent.cancel(true);
        } else {
            pair.link().takeDown();
            pair.advance(Duration.ofSeconds(30));
        }

        assertThat(batches).extracting(List::size).containsExactly(100, 50);
        assertThat(stores.get(1).currentSubscriberCount())
                .as("still being stored")
                .isOne();
        pair.advance(Duration.ofMinutes(1));
        assertThat(stores.get(1).currentSubscriberCount())
                .as("but not for ever")
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aShutdownWaitsForTheLastBatch(boolean senderHasLeft) {
        PeerPair pair = storingOnCommand(Batching.of(100, Duration.ofHours(1)));
        send(pair, numbers(50).concatWith(Flux.never()));
        if (senderHasLeft) {
            pair.toServer().dispose();
        }

        var down = pair.server().shutdown(Duration.ofSeconds(1)).toFuture();
        pair.advance(Duration.ofSeconds(5));
        assertThat(down).isNotDone();
        store(0);

        assertThat(batches).containsExactly(upTo(50));
        assertThat(down).isCompleted();
    }

    @Test
    void aBlockingStoreRunsOnTheHandlerSchedulerWhateverCutsTheBatch() {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger stored = new AtomicInteger();
        PeerPair pair = overLoopback(
                server().handlerScheduler(Schedulers.boundedElastic())
                        .onBatch(NUMBERS, Batching.of(64, Duration.ofMillis(1)).withConcurrency(4), (peer, batch) -> {
                            threads.add(Thread.currentThread().getName());
                            stored.addAndGet(batch.size());
                            return Mono.delay(Duration.ofNanos(1)).then();
                        }),
                client());

        Progress last = pair.toServer()
                .sendWithProgress(NUMBERS, numbers(20_000).concatWith(numbers(5).delayElements(Duration.ofMillis(5))))
                .blockLast(PATIENCE);

        assertThat(last).isEqualTo(new Progress(20_005, 20_005, 20_005, 0));
        assertThat(stored).hasValue(20_005);
        assertThat(threads).allMatch(name -> name.startsWith("boundedElastic"));
    }
}
