package org.dssflux.codec.flux;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import org.dssflux.codec.internal.Unpacker;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Drives an {@link Unpacker}. It stays one value ahead, so that the end needs no demand to be seen. */
final class DecodeSubscriber<T> extends DrainSubscriber<ByteBuf, T> {
    private @Nullable Unpacker<T> unpacker;
    private final Context sourceContext;
    private ByteBuf chunk = Unpooled.EMPTY_BUFFER;
    private @Nullable T ahead;
    private boolean ended;

    DecodeSubscriber(CoreSubscriber<? super T> actual, Unpacker<T> unpacker) {
        super(actual);
        this.unpacker = unpacker;
        Context downstream = actual.currentContext();
        // Unlike doOnDiscard, this stands in for the subscriber's hook, which might release the buffer a second time.
        this.sourceContext = Operators.enableOnDiscard(downstream, (Object unused) -> {
            if (unused instanceof ByteBuf buffer) {
                releaseIfLive(buffer);
            } else {
                Operators.onDiscard(unused, downstream);
            }
        });
    }

    @Override
    public Context currentContext() {
        return sourceContext;
    }

    @Override
    void advance() {
        Unpacker<T> machine = Objects.requireNonNull(unpacker);
        while (!isCancelled()) {
            T value = ahead;
            if (value != null) {
                ahead = null;
            } else {
                value = read(machine);
            }
            if (value == null) {
                if (ended) {
                    terminate(sourceError());
                }
                return;
            }
            if (!hasDemand() || isCancelled()) {
                ahead = value;
                return;
            }
            emit(value);
        }
    }

    private @Nullable T read(Unpacker<T> machine) {
        while (!ended && !isCancelled()) {
            if (chunk.refCnt() == 0) {
                throw new IllegalStateException("the source released a buffer that the decoder owns; "
                        + "in Reactor Netty, decode receive().retain()");
            }
            T value = machine.next(chunk);
            if (value != null) {
                return value;
            }
            releaseChunk();
            ByteBuf next = pull();
            if (next != null) {
                chunk = next;
            } else if (isSourceDrained()) {
                ended = true;
            } else {
                return null;
            }
        }
        return ended && sourceError() == null ? machine.finish() : null;
    }

    private void releaseChunk() {
        ByteBuf used = chunk;
        chunk = Unpooled.EMPTY_BUFFER;
        releaseIfLive(used);
    }

    @Override
    void cleanUp() {
        releaseChunk();
        unpacker = null;
        Operators.onDiscard(ahead, super.currentContext());
        ahead = null;
    }

    @Override
    void discard(ByteBuf unused) {
        releaseIfLive(unused);
    }

    /** A source may wrongly have released it, and Reactor may offer one element to discard hooks twice. */
    private static void releaseIfLive(ByteBuf buffer) {
        if (buffer.refCnt() > 0) {
            buffer.release();
        }
    }
}
