package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * How every server, peer and client ends. Each method may be called from any thread, more than once, and after any
 * other.
 */
@CheckReturnValue
public interface GracefulCloseable extends Disposable, AutoCloseable {
    /**
     * Once subscribed to, takes no new calls, gives those in flight their grace, and completes when all is closed. Each
     * class says how long that grace is. Cancelling only stops the waiting.
     */
    Mono<Void> shutdown();

    /**
     * Runs {@link #shutdown()}, waits for it, and throws what it fails with. On a thread that must not block, such as an
     * event loop, it only begins the shutdown, and {@link #onClose()} tells the end.
     */
    @Override
    default void close() {
        if (Schedulers.isInNonBlockingThread()) {
            shutdown().onErrorComplete().subscribe();
        } else {
            shutdown().block();
        }
    }

    /** Gives no grace: calls in flight fail. It does not wait, and {@link #onClose()} tells the end. */
    @Override
    void dispose();

    /** Returns false until closing begins, and true at the latest when {@link #onClose()} ends. */
    @Override
    boolean isDisposed();

    /** Ends when this has, whichever side closed it. It closes nothing itself. */
    Mono<Void> onClose();
}
