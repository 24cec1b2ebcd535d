package org.dssflux.transport.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * The line of calls for the feeds of one shard. Those that wait together share a transaction. Any failure ends the {@link Tenure},
 * since a commit may have happened after all, and the next call starts another. Thread-safe.
 */
final class Shard {
    /** Each feed has one call at a time, and leaves one behind when it gives up on a contact. */
    private static final int MAX_WAITING = 100_000;

    /** A transaction takes no more calls after this, since it holds back their answers and the topic's readers. */
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final int index;
    private final Deque<Call<?>> waiting = new ArrayDeque<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private boolean isWorking;
    private boolean isReleased;
    private boolean isClosing;

    /** Only the thread that works uses it. */
    private @Nullable Tenure tenure;

    private static final class Call<R> {
        final StoreTopics topics;
        final Function<Tenure, R> step;
        final MonoSink<R> sink;
        boolean mayRepeat;
        Runnable answer = () -> {};

        Call(StoreTopics topics, boolean mayRepeat, Function<Tenure, R> step, MonoSink<R> sink) {
            this.topics = topics;
            this.mayRepeat = mayRepeat;
            this.step = step;
            this.sink = sink;
        }

        void run(Tenure writer) {
            if (!writer.topics.equals(topics)) {
                // Its feed may belong to another shard now.
                answer = () -> sink.error(topics.deleted());
                return;
            }
            try {
                R result = step.apply(writer);
                answer = () -> sink.success(result);
            } catch (Tenure.Unstorable e) {
                answer = () -> sink.error(e);
            }
        }
    }

    Shard(int index) {
        this.index = index;
    }

    /**
     * Emits a step's result once it is committed. A step that {@code mayRepeat} gets a second try, since a tenure learns
     * only by failing that it has been fenced or has expired.
     */
    <R> Mono<R> call(StoreTopics topics, boolean mayRepeat, Function<Tenure, R> step) {
        return Mono.create(sink -> join(new Call<>(topics, mayRepeat, step, sink)));
    }

    private synchronized void join(Call<?> call) {
        if (isClosing || waiting.size() >= MAX_WAITING) {
            throw new KafkaException(isClosing ? "the store is closed" : MAX_WAITING + " calls are waiting for Kafka");
        }
        waiting.add(call);
        wake();
    }

    /** Gives up the producer once no call waits. */
    synchronized void release() {
        isReleased = true;
        wake();
    }

    /** Takes no more calls, and completes when those that it has are answered. */
    synchronized CompletableFuture<Void> close() {
        isClosing = true;
        release();
        return closed;
    }

    private void wake() {
        if (!isWorking) {
            isWorking = true;
            Clients.THREADS.execute(this::work);
        }
    }

    private synchronized @Nullable Call<?> poll() {
        return waiting.poll();
    }

    private void work() {
        while (true) {
            Call<?> first;
            synchronized (this) {
                first = waiting.poll();
                if (first == null && (!isReleased || tenure == null)) {
                    isReleased = false;
                    isWorking = false;
                    if (isClosing) {
                        closed.complete(null);
                    }
                    return;
                }
            }
            if (first == null) {
                endTenure();
            } else {
                transact(first);
            }
        }
    }

    /** Reactor rethrows a subscriber's fatal errors, which must not stop the line. */
    private static void tell(Runnable answer) {
        try {
            answer.run();
        } catch (RuntimeException | Error thrown) {
            Operators.onErrorDropped(thrown, Context.empty());
        }
    }

    private void transact(Call<?> first) {
        List<Call<?>> calls = new ArrayList<>(List.of(first));
        if (tenure != null && tenure.topics.isOutdated()) {
            endTenure();
        }
        try {
            if (tenure == null) {
                tenure = new Tenure(first.topics, index);
            }
            gather(tenure, calls);
            tenure.commit();
        } catch (RuntimeException | Error failure) {
            fail(calls, failure);
            return;
        }
        calls.forEach(call -> tell(call.answer));
    }

    private void gather(Tenure writer, List<Call<?>> calls) {
        long start = System.nanoTime();
        Call<?> call = calls.get(0);
        while (call != null) {
            call.run(writer);
            call = System.nanoTime() - start < GATHER_NANOS ? poll() : null;
            if (call != null) {
                calls.add(call);
            }
        }
    }

    private void fail(List<Call<?>> calls, Throwable failure) {
        boolean hadTenure = tenure != null;
        endTenure();
        List<Call<?>> failed = new ArrayList<>();
        synchronized (this) {
            for (Call<?> call : calls) {
                (hadTenure && call.mayRepeat ? waiting : failed).add(call);
                call.mayRepeat = false;
            }
            // Each of these would otherwise wait in turn for a takeover that fails.
            if (!hadTenure) {
                failed.addAll(waiting);
                waiting.clear();
            }
        }
        failed.forEach(call -> tell(() -> call.sink.error(explained(failure, call.topics))));
    }

    /** Only the message reaches a sender, and Kafka's outer ones say little. */
    private KafkaException explained(Throwable failure, StoreTopics topics) {
        Throwable root = failure;
        while (root.getCause() instanceof KafkaException cause) {
            root = cause;
        }
        String why = root instanceof ProducerFencedException || root instanceof InvalidProducerEpochException
                ? "another receiver has taken over, or a transaction took too long."
                        + " If that keeps happening, have every receiver call KafkaStore.share"
                : root.getClass() == KafkaException.class ? root.getMessage() : root.toString();
        return new KafkaException("shard " + index + " of " + topics.values + ": " + why, failure);
    }

    private void endTenure() {
        Tenure ended = tenure;
        tenure = null;
        if (ended != null) {
            // Closing waits for the producer's thread, and may fail.
            Clients.THREADS.execute(ended::close);
        }
    }
}
