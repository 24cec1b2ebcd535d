package org.dssflux.transport.registry.engine;

import org.dssflux.transport.registry.model.RegistryException;

/**
 * The queue between the engine and one subscriber. All but {@link #flush} are called under the engine's lock, so
 * they only take note: no subscriber's code runs there.
 */
public interface Outlet<T> {
    /** Queues a parcel and has the {@link Holdings} hold it, or returns false if the subscriber is too far behind. */
    boolean offer(Parcel<T> parcel);

    /** Returns the sum of the queued parcels' burdens. */
    long burden();

    /** Lets go of all parcels, and fails. */
    void evict(RegistryException failure);

    /** Ends the stream after the queued parcels. */
    void complete();

    /** Ends the stream without waiting for demand. */
    void fail(RegistryException failure);

    /** Passes on what was noted. */
    void flush();
}
