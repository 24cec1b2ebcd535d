package org.dssflux.codec.flux;

import io.netty.buffer.ByteBuf;
import java.util.Objects;
import org.dssflux.codec.internal.Packer;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;

/** Drives a {@link Packer}: fills it while the source has values ready, and empties it on demand. */
final class EncodeSubscriber<T> extends DrainSubscriber<T, ByteBuf> {
    private @Nullable Packer<T> packer;
    private @Nullable Throwable failure;

    EncodeSubscriber(CoreSubscriber<? super ByteBuf> actual, Packer<T> packer) {
        super(actual);
        this.packer = packer;
    }

    @Override
    void onAnswer(T value) {
        Packer<T> target = packer;
        if (target == null || !hasRoom(target)) {
            super.onAnswer(value);
            return;
        }
        // Packing here lets the source stay in its own loop.
        pack(target, value);
        if (hasRoom(target)) {
            ask();
        } else {
            askNoMore();
        }
    }

    @Override
    void advance() {
        Packer<T> target = Objects.requireNonNull(packer);
        while (!isCancelled()) {
            fill(target);
            if (target.pending() == 0) {
                if (failure != null || isSourceDrained()) {
                    terminate(failure != null ? failure : sourceError());
                }
                return;
            }
            if (!hasDemand() || isCancelled()) {
                return;
            }
            emit(target.take());
        }
    }

    private void fill(Packer<T> target) {
        while (hasRoom(target)) {
            T value = pull();
            if (value == null) {
                return;
            }
            pack(target, value);
        }
    }

    private boolean hasRoom(Packer<T> target) {
        return target.pending() < Packer.CHUNK_BYTES && failure == null && !isCancelled();
    }

    private void pack(Packer<T> target, T value) {
        try {
            target.add(value);
        } catch (Throwable e) {
            failure = e;
            cancelSource();
            discard(value);
        }
    }

    @Override
    void cleanUp() {
        packer = null;
    }

    @Override
    void discard(T value) {
        Operators.onDiscard(value, currentContext());
    }
}
