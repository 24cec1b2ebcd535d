package org.dssflux.transport.registry.model;

/**
 * The quotas of a registry, for all sessions together. Immutable: start from {@link #defaults()}. A negative limit is
 * an {@link IllegalArgumentException}.
 *
 * <p>Bytes are counted as content plus 128 for each container, token and entry, which stands for the objects around
 * them.
 */
public final class RegistryLimits {
    private static final RegistryLimits DEFAULTS =
            new RegistryLimits(Runtime.getRuntime().maxMemory() / 2, 100_000, 100_000, 16 << 20, 16 << 20);

    private final long maxStoredBytes;
    private final int maxSubscriptions;
    private final int maxWaiters;
    private final long maxQueuedBytes;
    private final long maxHistoryBytes;

    private RegistryLimits(
            long maxStoredBytes, int maxSubscriptions, int maxWaiters, long maxQueuedBytes, long maxHistoryBytes) {
        this.maxStoredBytes = maxStoredBytes;
        this.maxSubscriptions = maxSubscriptions;
        this.maxWaiters = maxWaiters;
        this.maxQueuedBytes = maxQueuedBytes;
        this.maxHistoryBytes = maxHistoryBytes;
    }

    /** Returns the defaults, which each setter's comment gives. */
    public static RegistryLimits defaults() {
        return DEFAULTS;
    }

    /** Sets the quota on data, barrier data and the definitions of subscriptions and triggers: half of the largest heap. */
    public RegistryLimits withMaxStoredBytes(long bytes) {
        Checks.atLeast("the limit on stored bytes", bytes, 0);
        return new RegistryLimits(bytes, maxSubscriptions, maxWaiters, maxQueuedBytes, maxHistoryBytes);
    }

    /** Sets how many subscribers there may be, to subscriptions and triggers: 100,000. */
    public RegistryLimits withMaxSubscriptions(int count) {
        Checks.atLeast("the limit on subscriptions", count, 0);
        return new RegistryLimits(maxStoredBytes, count, maxWaiters, maxQueuedBytes, maxHistoryBytes);
    }

    /** Sets how many may wait for a key or at a barrier: 100,000. */
    public RegistryLimits withMaxWaiters(int count) {
        Checks.atLeast("the limit on waiters", count, 0);
        return new RegistryLimits(maxStoredBytes, maxSubscriptions, count, maxQueuedBytes, maxHistoryBytes);
    }

    /**
     * Sets how far one subscriber may fall behind: 16 MiB. All slow readers together may hold a quarter of
     * {@link #maxStoredBytes()}, plus half of what is unused of that; beyond it the heaviest are turned away.
     */
    public RegistryLimits withMaxQueuedBytes(long bytes) {
        Checks.atLeast("the limit on a subscriber's queue", bytes, 0);
        return new RegistryLimits(maxStoredBytes, maxSubscriptions, maxWaiters, bytes, maxHistoryBytes);
    }

    /** Sets how much of the latest changes is kept for watches that start after a revision: 16 MiB. */
    public RegistryLimits withMaxHistoryBytes(long bytes) {
        Checks.atLeast("the limit on history", bytes, 0);
        return new RegistryLimits(maxStoredBytes, maxSubscriptions, maxWaiters, maxQueuedBytes, bytes);
    }

    /** Returns the quota on stored bytes. */
    public long maxStoredBytes() {
        return maxStoredBytes;
    }

    /** Returns how many subscribers there may be. */
    public int maxSubscriptions() {
        return maxSubscriptions;
    }

    /** Returns how many may wait. */
    public int maxWaiters() {
        return maxWaiters;
    }

    /** Returns how far one subscriber may fall behind. */
    public long maxQueuedBytes() {
        return maxQueuedBytes;
    }

    /** Returns how much of the latest changes is kept. */
    public long maxHistoryBytes() {
        return maxHistoryBytes;
    }
}
