package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import reactor.core.publisher.Mono;

/**
 * Where a receiver keeps values, together with each feed's epoch and position. {@link Log#store()} and {@link JdbcStore} are
 * two, and the test kit's {@code StoreVerifier} checks others.
 *
 * <p>Its methods are called on event loops, for many feeds at once, and must not block. Each must take effect in one atomic
 * step, also against other receivers that share the store, and complete only once that step would survive a crash. One that
 * fails may or may not have taken effect: the sender is told the error's message, waits, and claims the feed again.
 *
 * @param <T> the values
 */
@CheckReturnValue
public interface FeedStore<T> {
    /**
     * Raises a feed's epoch, and emits it with the feed's position, which is 0 for a feed that it does not know. To send the
     * feed to another receiver, fail with {@link FeedException#redirect}.
     */
    Mono<FeedClaim> claim(FeedId feed);

    /**
     * If the feed still has the batch's {@linkplain FeedBatch#epoch epoch} and {@linkplain FeedBatch#expected expected}
     * position, stores the values, sets the position to the batch's {@linkplain FeedBatch#end end}, and emits true. Otherwise it
     * changes nothing, and emits false.
     */
    Mono<Boolean> store(FeedBatch<T> batch);

    /** Forgets a feed's epoch and position, if it has any. The values stay. */
    Mono<Void> retire(FeedId feed);
}
