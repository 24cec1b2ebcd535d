package org.dssflux.transport.session;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.CallHeaders;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** A one-way message from when it is told until its result. */
final class Letter<T> {
    /** About what a letter and its subscriber take beside the frame. */
    static final int OVERHEAD_BYTES = 256;

    final Topic<T> topic;

    /** The size of its frame. */
    final int length;

    /** Whether the receiver is sure to count it as one value. It may cut arrays and raw bytes as it likes. */
    final boolean isOneValue;

    private final CallHeaders headers;
    private final CallHeaders optionalHeaders;
    private final Claim claim;
    private final AtomicReference<@Nullable Consumer<@Nullable Throwable>> onResult = new AtomicReference<>();

    /** Exactly one of these is set: the message itself is kept only if there was no room for its frame. */
    private @Nullable ByteBuffer frame;

    private @Nullable T message;
    private volatile Disposable timer = Disposables.disposed();

    /** Packs the message, on the caller's thread. */
    @SuppressWarnings("ByteBufferBackingArray") // The packer's bytes start at index 0 of its array.
    Letter(Session session, Call<T> call, T message) {
        this.topic = call.topic();
        this.headers = call.headers();
        this.optionalHeaders = call.optionalHeaders();
        Packer<T> packer = new Packer<>(topic, session.optionsFor(Encoding.DSS));
        packer.add(session.addressed(message));
        ByteBuffer packed = packer.handOver();
        this.length = packed.limit();
        this.isOneValue = !message.getClass().isArray() && !topic.schema().equals("*");
        this.claim = session.streams.claim();
        boolean isSnug = packed.capacity() - length < length / 8;
        long headerBytes = Environment.bytesOf(headers) + Environment.bytesOf(optionalHeaders);
        if (claim.tryRaise((isSnug ? packed.capacity() : length) + OVERHEAD_BYTES + headerBytes, Use.SENDING)) {
            this.frame = isSnug ? packed : ByteBuffer.wrap(Arrays.copyOf(packed.array(), length));
        } else {
            this.message = message;
        }
    }

    boolean isPacked() {
        return frame != null;
    }

    /** In a hurry they go together even if that costs them their optional headers. */
    boolean goesWith(Letter<?> other, boolean inHurry) {
        return isPacked()
                && other.isPacked()
                && headers.equals(other.headers)
                && (inHurry || optionalHeaders.equals(other.optionalHeaders))
                && (topic == other.topic || isSame(topic, other.topic));
    }

    private static boolean isSame(Topic<?> one, Topic<?> other) {
        return one.mode() == other.mode()
                && one.name().equals(other.name())
                && one.hasTag() == other.hasTag()
                && one.describe().equals(other.describe());
    }

    /** Returns the call for a batch that begins with this letter. One that is not packed goes alone, and waits for room there. */
    Call<T> call(List<Letter<?>> batch) {
        Call<T> call = message != null
                ? Call.of(Call.Kind.MESSAGES, topic, Mono.just(message))
                : Call.ofFrames(
                        topic,
                        batch.stream()
                                .map(letter -> Objects.requireNonNull(letter.frame))
                                .toList());
        boolean agree = optionalHeaders.isEmpty()
                || batch.stream().allMatch(letter -> letter.optionalHeaders.equals(optionalHeaders));
        return call.with(headers).withOptional(agree ? optionalHeaders : CallHeaders.NONE);
    }

    void onResult(Consumer<@Nullable Throwable> listener) {
        onResult.set(listener);
    }

    void setTimer(Disposable deadline) {
        timer = deadline;
    }

    /** Tells the sender, unless that has been done. */
    void report(@Nullable Throwable error) {
        timer.dispose();
        Consumer<@Nullable Throwable> listener = onResult.getAndSet(null);
        if (listener != null) {
            listener.accept(error);
        }
    }

    void release() {
        claim.release();
    }
}
