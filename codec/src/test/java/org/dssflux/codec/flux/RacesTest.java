package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CountingAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;

/** Cancels each operator while another thread signals it. */
class RacesTest {
    enum Rival {
        NEXT,
        REQUEST,
        COMPLETE,
        ERROR
    }

    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);
    private static final int SPINS = 20_000;

    private final ExecutorService otherThread = Executors.newSingleThreadExecutor();
    private final CountingAllocator allocator = new CountingAllocator();

    @AfterEach
    void stopThread() {
        otherThread.shutdownNow();
    }

    @ParameterizedTest
    @EnumSource
    void cancelLeaksNothing(Rival rival) {
        raceBoth(rival, 100);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void norInManyRounds(Rival rival) {
        raceBoth(rival, 10_000);
    }

    private void raceBoth(Rival rival, int rounds) {
        for (int round = 0; round < rounds; round++) {
            this.<ByteBuf>race(
                    rival,
                    round,
                    i -> allocator.buffer().writeInt(2).writeInt(i).writeInt(i),
                    chunks -> chunks.transform(DssFlux.decode(NUMBERS, BARE)));
            this.<Integer>race(
                    rival,
                    round,
                    i -> i,
                    values -> values.transform(DssFlux.encode(NUMBERS, BARE.withAllocator(allocator)))
                            .map(ByteBuf::release));
        }
        assertThat(allocator.allocated()).isGreaterThanOrEqualTo(rounds);
    }

    private <I> void race(Rival rival, int round, IntFunction<I> input, Function<Flux<I>, Flux<?>> operator) {
        // A real source, too, may signal once more after it was cancelled.
        TestPublisher<I> source = TestPublisher.createNoncompliant(
                TestPublisher.Violation.DEFER_CANCELLATION, TestPublisher.Violation.REQUEST_OVERFLOW);
        TestSubscriber<Object> subscriber =
                TestSubscriber.builder().initialRequest(round % 4).build();
        operator.apply(source.flux()).subscribe(subscriber);
        source.next(input.apply(1));
        I second = rival == Rival.NEXT ? input.apply(2) : null;

        AtomicInteger absent = new AtomicInteger(2);
        CompletableFuture<Void> signal = CompletableFuture.runAsync(
                () -> {
                    meet(absent, 0);
                    switch (rival) {
                        case NEXT -> source.next(second);
                        case REQUEST -> subscriber.request(5);
                        case COMPLETE -> source.complete();
                        case ERROR -> source.error(new IOException("broken"));
                    }
                },
                otherThread);
        meet(absent, round % 37);
        subscriber.cancel();
        signal.join();

        allocator.assertNoLeaks();
        assertThat(subscriber.getProtocolErrors()).isEmpty();
    }

    /** Lines both threads up if both have a core, then lags a little so that rounds meet at different points. */
    private static void meet(AtomicInteger absent, int lag) {
        absent.decrementAndGet();
        for (int spin = 0; spin < SPINS && absent.get() > 0; spin++) {
            Thread.onSpinWait();
        }
        for (int spin = 0; spin < lag; spin++) {
            Thread.onSpinWait();
        }
    }
}
