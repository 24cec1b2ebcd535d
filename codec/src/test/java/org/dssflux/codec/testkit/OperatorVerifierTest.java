package org.dssflux.codec.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.assertj.core.api.AbstractThrowableAssert;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

class OperatorVerifierTest {
    private static final Bytes INPUT = Bytes.fromHex("01020304");

    /** Holds every other chunk until its partner arrives. */
    private static final Function<Flux<ByteBuf>, Flux<Integer>> PAIRS =
            chunks -> chunks.buffer(2).map(pair -> {
                pair.forEach(ByteBuf::release);
                return pair.size();
            });

    /** These operators are synchronous, so the timeout only shortens the wait for what never happens. */
    private static AbstractThrowableAssert<?, ?> failureOf(OperatorVerifier verifier) {
        return assertThatThrownBy(verifier.withTimeout(Duration.ofMillis(50))::verify)
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void catchesADecoderThatLeaksOnCancel() {
        failureOf(OperatorVerifier.ofDecoder(PAIRS, INPUT))
                .hasMessage("input in one piece, cancel after 1 inputs: leaked 1 of 1 buffers");
    }

    @Test
    void passesItOnceItReleasesWhatItDiscards() {
        OperatorVerifier.ofDecoder(PAIRS.andThen(sizes -> sizes.doOnDiscard(ByteBuf.class, ByteBuf::release)), INPUT)
                .verify();
    }

    @Test
    void catchesAnEncoderThatLeaksOnCancel() {
        failureOf(OperatorVerifier.<Integer>ofEncoder(
                        (values, allocator) -> values.map(
                                        value -> allocator.buffer().writeInt(value))
                                .onBackpressureBuffer(8),
                        List.of(1, 2, 3)))
                .hasMessageContaining("cancel after")
                .hasMessageContaining("leaked");
    }

    @Test
    void catchesAnOperatorThatKeepsItsSource() {
        failureOf(OperatorVerifier.ofDecoder(
                        chunks -> chunks.map(ByteBuf::release).cache(), INPUT))
                .hasMessageEndingWith("the source was not cancelled");
    }

    @Test
    void waitsForAnOperatorOnAnotherThread() {
        OperatorVerifier.ofDecoder(chunks -> chunks.map(ByteBuf::release).publishOn(Schedulers.parallel()), INPUT)
                .verify();
    }

    @Test
    void theAllocatorCountsHeapAndDirectBuffersUntilTheirLastRelease() {
        CountingAllocator allocator = new CountingAllocator();
        ByteBuf heap = allocator.copyOf(INPUT);
        ByteBuf slice = heap.retainedSlice();
        ByteBuf direct = allocator.directBuffer(1).writeLong(7);
        heap.release();
        assertThatThrownBy(allocator::assertNoLeaks).hasMessage("leaked 2 of 2 buffers");

        slice.release();
        direct.release();
        assertThat(allocator.live()).isZero();
        assertThat(allocator.allocated()).isEqualTo(2);
    }
}
