package org.dssflux.codec.testkit;

import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;
import reactor.test.subscriber.TestSubscriber;

/** The ways in which {@link OperatorVerifier} runs an operator over one list of inputs. */
record OperatorRuns<I>(String name, List<I> inputs, BiFunction<Flux<I>, CountingAllocator, Publisher<?>> operator) {
    static final int MAX_STEPS = 256;

    void verify(Duration timeout) {
        AtomicInteger outputs = new AtomicInteger();
        Flux<I> all = Flux.fromIterable(inputs);
        run("run to the end", all, timeout, out -> completes(out.doOnNext(any -> outputs.incrementAndGet())));
        run("a demand of one", all, timeout, out -> completes(out.concatMap(Mono::just, 0)));
        for (int count : VerifierSteps.steps(outputs.get(), MAX_STEPS)) {
            run("cancel after " + count + " outputs", all, timeout, out -> cancelledAfter(count, out));
            run("cancel inside output " + (count + 1), all, timeout, out -> completes(out.take(count + 1L, false)));
        }
        for (int count : VerifierSteps.steps(inputs.size(), MAX_STEPS)) {
            Flux<I> start = Flux.fromIterable(inputs.subList(0, count));
            Sinks.Empty<Void> stalled = Sinks.empty();
            Flux<I> stalling = start.concatWith(Mono.<I>never().doOnSubscribe(any -> stalled.tryEmitEmpty()));
            run(
                    "cancel after " + count + " inputs",
                    stalling,
                    timeout,
                    out -> completes(out.takeUntilOther(stalled.asMono())));
            Flux<I> failing = start.concatWith(Mono.error(() -> new IOException("the source failed")));
            // An operator may recover from the error, so either end will do.
            run("error after " + count + " inputs", failing, timeout, out -> completes(out.onErrorComplete()));
        }
    }

    private void run(String step, Flux<I> source, Duration timeout, Function<Flux<Object>, StepVerifier> script) {
        CountingAllocator allocator = new CountingAllocator();
        AtomicReference<CompletableFuture<Boolean>> ended =
                new AtomicReference<>(CompletableFuture.completedFuture(true));
        Flux<I> watched = Flux.defer(() -> {
            CompletableFuture<Boolean> end = new CompletableFuture<>();
            ended.set(end);
            return source.hide().doOnTerminate(() -> end.complete(true)).doOnCancel(() -> end.complete(true));
        });
        VerifierSteps.at(() -> name + ", " + step, () -> {
            Flux<Object> outputs =
                    Flux.<Object>from(operator.apply(watched, allocator)).hide().doOnNext(ReferenceCountUtil::release);
            script.apply(outputs).verify(timeout);
            CompletableFuture<Boolean> end = Objects.requireNonNull(ended.get());
            if (!end.completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
                    .join()) {
                throw new AssertionError("the source was not cancelled");
            }
            allocator.assertNoLeaks(timeout);
        });
    }

    private static StepVerifier completes(Flux<Object> outputs) {
        return StepVerifier.create(outputs.then()).expectComplete();
    }

    /**
     * Asks for just so many outputs and lets the operator fill its queues before the cancel comes. How many outputs
     * there are may depend on timing, so an earlier end is no failure.
     */
    private static StepVerifier cancelledAfter(int count, Flux<Object> outputs) {
        Sinks.Empty<Object> reached = Sinks.empty();
        TestSubscriber<Object> subscriber =
                TestSubscriber.builder().initialRequest(count).build();
        AtomicInteger due = new AtomicInteger(count);
        if (count == 0) {
            reached.tryEmitEmpty();
        }
        outputs.doOnNext(any -> {
                    if (due.decrementAndGet() == 0) {
                        reached.tryEmitEmpty();
                    }
                })
                .doOnComplete(reached::tryEmitEmpty)
                .doOnError(reached::tryEmitError)
                .subscribe(subscriber);
        return completes(reached.asMono().doOnTerminate(subscriber::cancel).flux());
    }
}
