package org.dssflux.transport.registry.model;

/**
 * The quotas of a registry, for all sessions together. Bytes are counted as content plus 128 for each
 * container, token and entry, which stands for the objects around them.
 *
 * @param storedBytes for data, the definitions of subscriptions and triggers, and barrier data
 * @param subscriptions how many subscribers there may be, to subscriptions and triggers
 * @param waiters how many may wait for a key or at a barrier
 * @param queueBytes how far one subscriber may fall behind. While all queues together hold more than a quarter of
 *     {@code storedBytes}, each gets only an equal share of that.
 * @param historyBytes how much of the latest changes is kept for watches that start after a revision
 */
public record RegistryLimits(long storedBytes, int subscriptions, int waiters, long queueBytes, long historyBytes) {
    /** Half of the largest heap, 100,000 subscriptions, 100,000 waiters, and 16 MiB each of queue and history. */
    public static final RegistryLimits DEFAULT =
            new RegistryLimits(Runtime.getRuntime().maxMemory() / 2, 100_000, 100_000, 16 << 20, 16 << 20);

    /** Refuses a negative limit. */
    public RegistryLimits {
        Checks.atLeast("the limit on stored bytes", storedBytes, 0);
        Checks.atLeast("the limit on subscriptions", subscriptions, 0);
        Checks.atLeast("the limit on waiters", waiters, 0);
        Checks.atLeast("the limit on a subscriber's queue", queueBytes, 0);
        Checks.atLeast("the limit on history", historyBytes, 0);
    }

    /** Returns a copy with this quota on stored bytes. */
    public RegistryLimits withStoredBytes(long storedBytes) {
        return new RegistryLimits(storedBytes, subscriptions, waiters, queueBytes, historyBytes);
    }

    /** Returns a copy with this quota on subscriptions. */
    public RegistryLimits withSubscriptions(int subscriptions) {
        return new RegistryLimits(storedBytes, subscriptions, waiters, queueBytes, historyBytes);
    }

    /** Returns a copy with this quota on waiters. */
    public RegistryLimits withWaiters(int waiters) {
        return new RegistryLimits(storedBytes, subscriptions, waiters, queueBytes, historyBytes);
    }

    /** Returns a copy with this bound on a subscriber's queue. */
    public RegistryLimits withQueueBytes(long queueBytes) {
        return new RegistryLimits(storedBytes, subscriptions, waiters, queueBytes, historyBytes);
    }

    /** Returns a copy that keeps this much history. */
    public RegistryLimits withHistoryBytes(long historyBytes) {
        return new RegistryLimits(storedBytes, subscriptions, waiters, queueBytes, historyBytes);
    }
}
