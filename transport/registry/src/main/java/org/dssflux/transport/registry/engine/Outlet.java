package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.RegistryException;

/**
 * The queue between the engine and one subscriber. All but {@link #flush} are called under the engine's lock, so
 * they only take note: no subscriber's code runs there.
 */
public interface Outlet<T> {
    /** A value, and what it counts for in a queue. Many queues may share one. */
    record Item<T>(T value, long weight) {}

    /** Queues an item, or returns false if the subscriber is too far behind. */
    boolean offer(Item<T> item);

    /** Ends the stream after the queued items. */
    void complete();

    /** Ends the stream without waiting for demand. */
    void fail(RegistryException failure);

    /** Passes on what was noted. */
    void flush();
}
