package org.dssflux.codec.testkit;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.dssflux.codec.value.Bytes;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Checks that an operator lets go of its buffers and its source however it ends. Immutable.
 *
 * <p>The operator runs to completion, with and without backpressure. Then it is cancelled after each output and
 * after each input, and has its source fail after each input. Beyond 256 inputs or outputs, 256 places are tried.
 * The verifier releases the buffers that the operator emits, and installs no discard hook.
 *
 * <pre>{@code
 * OperatorVerifier.ofDecoder(chunks -> chunks.transform(myDecoder), capturedBytes).verify();
 * }</pre>
 */
@CheckReturnValue
public final class OperatorVerifier {
    private final List<OperatorRuns<?>> runs;
    private final Duration timeout;

    private OperatorVerifier(List<OperatorRuns<?>> runs, Duration timeout) {
        this.runs = runs;
        this.timeout = timeout;
    }

    /**
     * Starts with an operator that consumes buffers. It gets {@code input}, which it must accept, both whole and in
     * small pieces. Buffers that it takes from a chunk's {@code alloc()} are counted too.
     */
    public static OperatorVerifier ofDecoder(
            Function<? super Flux<ByteBuf>, ? extends Publisher<?>> operator, Bytes input) {
        BiFunction<Flux<Bytes>, CountingAllocator, Publisher<?>> fed =
                (pieces, allocator) -> operator.apply(pieces.map(allocator::copyOf));
        List<Bytes> pieces = VerifierSteps.pieces(input, OperatorRuns.MAX_STEPS);
        return new OperatorVerifier(
                List.of(
                        new OperatorRuns<>("input in one piece", List.of(input), fed),
                        new OperatorRuns<>("input in " + pieces.size() + " pieces", pieces, fed)),
                VerifierSteps.TIMEOUT);
    }

    /** Starts with an operator that turns values into buffers, which it must take from the allocator that it is given. */
    public static <T> OperatorVerifier ofEncoder(
            BiFunction<? super Flux<T>, ? super ByteBufAllocator, ? extends Publisher<?>> operator, List<T> values) {
        OperatorRuns<T> runs = new OperatorRuns<>(values.size() + " values", List.copyOf(values), operator::apply);
        return new OperatorVerifier(List.of(runs), VerifierSteps.TIMEOUT);
    }

    /** Sets how long to wait for a signal or a release from another thread. The default is 10 seconds. */
    public OperatorVerifier withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("the timeout must be positive, but is " + timeout);
        }
        return new OperatorVerifier(runs, timeout);
    }

    /**
     * Runs every check, blocking meanwhile.
     *
     * @throws AssertionError at the first that fails, naming the step
     */
    public void verify() {
        runs.forEach(run -> run.verify(timeout));
    }
}
