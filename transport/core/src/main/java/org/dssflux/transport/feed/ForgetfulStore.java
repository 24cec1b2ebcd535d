package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.dssflux.codec.DssException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/**
 * A store that keeps no values: it hands each batch over once, for as long as the process lives. Every instance has another id,
 * so after a restart a feed sends again what it has not had confirmed.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class ForgetfulStore<T> implements FeedStore<T> {
    private static final int MAX_FEEDS = 100_000;

    private final UUID id = UUID.randomUUID();
    private final Map<FeedId, FeedClaim> claims = new HashMap<>();
    private final Scheduler thread;
    private final Consumer<FeedBatch<T>> target;
    private long epoch;

    /**
     * Creates a store for up to 100,000 feeds.
     *
     * @param thread a scheduler of one thread, to which the store's state belongs
     * @param target runs on that thread. A batch is confirmed once it has returned, and sent again if it throws
     */
    public ForgetfulStore(Scheduler thread, Consumer<FeedBatch<T>> target) {
        this.thread = thread;
        this.target = target;
    }

    @Override
    public Mono<FeedClaim> claim(FeedId feed) {
        return Mono.fromSupplier(() -> {
                    FeedClaim last = claims.get(feed);
                    if (last == null && claims.size() == MAX_FEEDS) {
                        throw new DssException("the receiver knows " + MAX_FEEDS + " feeds already; start it again");
                    }
                    FeedClaim claim = new FeedClaim(id, ++epoch, last == null ? 0 : last.position());
                    claims.put(feed, claim);
                    return claim;
                })
                .subscribeOn(thread);
    }

    @Override
    public Mono<Boolean> store(FeedBatch<T> batch) {
        return Mono.fromSupplier(() -> {
                    if (!new FeedClaim(id, batch.epoch(), batch.expected()).equals(claims.get(batch.feed()))) {
                        return false;
                    }
                    target.accept(batch);
                    claims.put(batch.feed(), new FeedClaim(id, batch.epoch(), batch.end()));
                    return true;
                })
                .subscribeOn(thread);
    }

    @Override
    public Mono<Void> retire(FeedId feed) {
        return Mono.<Void>fromRunnable(() -> claims.remove(feed)).subscribeOn(thread);
    }
}
