package org.dssflux.cli.relay;

import java.io.Flushable;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Sends the frames that one thread adds, in a stream for each tag, and blocks that thread while too many
 * bytes wait. All tags share that bound, so no way of interleaving them can fill one queue while another
 * stream starves.
 */
final class FrameSender implements Flushable {
    private static final int MAX_WAITING_BYTES = 4 << 20;
    private static final int BATCH_BYTES = 64 << 10;
    private static final int BYTES_PER_FRAME = 160;
    private static final int MAX_STREAMS = Limits.defaults().maxStreams();

    private final Peer peer;
    private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
    private final Sinks.Empty<Void> outcome = Sinks.empty();

    /** By tag, the least recently used first. */
    private final Map<Integer, Lane> lanes = new LinkedHashMap<>(16, 0.75f, true);

    private final List<Lane> unflushed = new ArrayList<>();
    private long unflushedBytes;

    private record Batch(List<Frame> frames, int bytes) {}

    FrameSender(Peer peer) {
        this.peer = peer;
    }

    /** Completes when all is sent, and fails as soon as any stream does. */
    Mono<Void> outcome() {
        return outcome.asMono();
    }

    /** Makes every stream fail without sending what still waits. Any thread may call it. */
    synchronized void abort(Throwable cause) {
        outcome.tryEmitError(cause);
    }

    void add(Frame frame) throws InterruptedIOException {
        // A plain peer has no streams, so it gets all tags in the order of the input.
        Lane lane = lane(peer.isPlain() ? 0 : frame.tag());
        if (lane.frames.isEmpty()) {
            unflushed.add(lane);
        }
        int bytes = frame.payload().size() + BYTES_PER_FRAME;
        lane.frames.add(frame);
        lane.bytes += bytes;
        unflushedBytes += bytes;
        if (unflushedBytes >= BATCH_BYTES) {
            flush();
        }
    }

    private Lane lane(int key) throws InterruptedIOException {
        Lane lane = lanes.get(key);
        if (lane != null) {
            return lane;
        }
        if (lanes.size() == MAX_STREAMS) {
            // One more stream would wait for a place that only the end of the input could free.
            flush();
            Iterator<Lane> byIdleness = lanes.values().iterator();
            byIdleness.next().end(null).join();
            byIdleness.remove();
        }
        lane = new Lane(key);
        lanes.put(key, lane);
        return lane;
    }

    /** Hands what was added to the transport. */
    @Override
    public void flush() throws InterruptedIOException {
        for (Lane lane : unflushed) {
            lane.flush();
        }
        unflushed.clear();
        unflushedBytes = 0;
    }

    /** Sends the rest, ends each stream, with {@code error} if there is one, and waits for all results. Throws if one fails for another reason. */
    void finish(@Nullable Throwable error) throws InterruptedIOException {
        flush();
        CompletableFuture.allOf(
                        lanes.values().stream().map(lane -> lane.end(error)).toArray(CompletableFuture<?>[]::new))
                .join();
        if (error == null) {
            succeed();
        }
    }

    private synchronized void succeed() {
        outcome.tryEmitEmpty();
    }

    private Mono<Void> send(int tag, Flux<Frame> frames) {
        return peer.send(Topic.frames(tag), frames)
                .onErrorMap(
                        StreamException.class,
                        e -> new Failure("tag " + Integer.toUnsignedString(tag) + ": " + e.getMessage(), e));
    }

    private Mono<Void> sendInOrder(List<Frame> frames) {
        return Flux.fromIterable(frames)
                .bufferUntilChanged(Frame::tag)
                .concatMap(run -> send(run.get(0).tag(), Flux.fromIterable(run)))
                .then();
    }

    private final class Lane {
        private final Sinks.Many<Batch> batches = Sinks.many().unicast().onBackpressureBuffer();
        private final CompletableFuture<Void> result;

        /** What the peer hears of a mistake, whose own text may quote the input. */
        private final StreamException stopped =
                StreamException.application(1, "the sender stopped at a mistake in its input");

        private volatile @Nullable Throwable inputError;
        List<Frame> frames = new ArrayList<>();
        int bytes;

        Lane(int tag) {
            Mono<Void> sent = peer.isPlain()
                    ? drain(FrameSender.this::sendInOrder).then()
                    : send(tag, drain(Flux::fromIterable).concatWith(Mono.defer(this::outcomeOfInput)));
            result = Mono.firstWithSignal(sent, outcome())
                    .doOnError(this::onError)
                    .onErrorComplete(error -> stopped.equals(error.getCause()))
                    .toFuture();
        }

        private <T> Flux<T> drain(Function<List<Frame>, Publisher<T>> take) {
            return batches.asFlux()
                    .concatMap(batch ->
                            Flux.from(take.apply(batch.frames())).doOnComplete(() -> room.release(batch.bytes())));
        }

        private Mono<Frame> outcomeOfInput() {
            return inputError == null ? Mono.empty() : Mono.error(stopped);
        }

        private void onError(Throwable error) {
            // After a bad line, every stream still delivers the lines before it.
            if (inputError == null) {
                abort(error);
            }
        }

        void flush() throws InterruptedIOException {
            Batch batch = new Batch(frames, Math.min(bytes, MAX_WAITING_BYTES));
            try {
                room.acquire(batch.bytes());
            } catch (InterruptedException e) {
                throw new InterruptedIOException("sending was stopped");
            }
            // It can be refused only by a stream that has failed, and said so.
            batches.tryEmitNext(batch);
            frames = new ArrayList<>();
            bytes = 0;
        }

        CompletableFuture<Void> end(@Nullable Throwable error) {
            inputError = error;
            batches.tryEmitComplete();
            return result;
        }
    }
}
