package org.dssflux.transport.feed;

import java.util.function.LongFunction;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.log.ValueBlock;
import org.dssflux.transport.session.Guard;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The backlog of one source, in memory. A source that can be replayed is started wherever a claim says. */
final class MemoryBacklog<T> extends Backlog<T> {
    private static final long DEFAULT_BYTES = 16L * 1024 * 1024;

    /** A source that can be replayed loses nothing by waiting, so it is read no further ahead than this. */
    private static final long REPLAY_BYTES = 8L * 1024 * 1024;

    private static final long NOT_STARTED = -1;

    private final LongFunction<? extends Publisher<? extends T>> source;
    private final boolean replays;
    private @Nullable Disposable running;
    private boolean hasEnded;
    private @Nullable Throwable error;

    MemoryBacklog(
            FeedId feed,
            Topic<T> topic,
            FeedSettings settings,
            LongFunction<? extends Publisher<? extends T>> source,
            boolean replays) {
        // Of a source that is replayed, earlier runs may have sent any amount.
        super(
                feed,
                topic,
                settings,
                settings.maxBytesOr(replays ? REPLAY_BYTES : DEFAULT_BYTES),
                replays ? Long.MAX_VALUE : 0);
        this.source = source;
        this.replays = replays;
        intake.end = NOT_STARTED;
    }

    @Override
    synchronized void seek(long position) {
        if (running != null) {
            running.dispose();
        }
        intake.restartAt(position);
        hasEnded = false;
        error = null;
        intake.checkRoom();
        running = intake.pull(Guard.<T>defer(() -> source.apply(position)), Context.empty(), (end, failure) -> {
            hasEnded = true;
            error = failure;
            wake.run();
        });
    }

    @Override
    Intake.Room room() {
        while (settings.policy == Overflow.Policy.DROP_OLDEST && isFull() && intake.sealed.size() > 1) {
            ValueBlock oldest = intake.poll();
            intake.dropped += oldest == null ? 0 : oldest.count();
        }
        if (!isFull() || settings.policy == Overflow.Policy.DROP_OLDEST) {
            return Intake.Room.FREE;
        }
        return settings.policy == null ? Intake.Room.NONE : Intake.Room.OVERFLOWING;
    }

    private boolean isFull() {
        return windowBytes + intake.sealedBytes >= maxBytes;
    }

    @Override
    void onValues() {
        wake.run();
    }

    @Override
    long next() {
        return intake.first();
    }

    @Override
    long nextMillis() {
        return intake.firstMillis();
    }

    @Override
    @Nullable
    ValueBlock poll() {
        // A lone value leaves at once. While others are on their way, the block may as well fill.
        if (intake.sealed.isEmpty() && (window.isEmpty() || hasEnded)) {
            intake.seal();
        }
        return intake.poll();
    }

    @Override
    long earliest() {
        return replays ? 0 : ledger.confirmed;
    }

    @Override
    void onConfirmed() {
        intake.checkRoom();
    }

    @Override
    boolean hasSourceEnded() {
        return hasEnded;
    }

    @Override
    synchronized @Nullable Throwable sourceError() {
        return error;
    }

    @Override
    boolean outlivesProcess() {
        return replays;
    }

    @Override
    Mono<Void> close(Throwable reason) {
        stopTaking(reason);
        return Mono.empty();
    }
}
