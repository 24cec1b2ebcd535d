package org.dssflux.transport.link;

import java.time.Duration;
import java.util.concurrent.Executor;
import reactor.core.Disposable;

/** The thread that a wire's events come on. */
public interface Loop extends Executor {
    /** Runs a task after the loop has had a turn at its sockets. */
    void executeAfterIo(Runnable task);

    /** Runs a task after a delay. */
    Disposable schedule(Runnable task, Duration delay);
}
