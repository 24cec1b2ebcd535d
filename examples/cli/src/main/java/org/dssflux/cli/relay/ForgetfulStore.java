package org.dssflux.cli.relay;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.frame.Frame;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedStore;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/**
 * Hands each batch over once, for as long as the process lives. Every run is a store with another id, to which a spool sends
 * what it has not had confirmed. Its state belongs to one thread.
 */
final class ForgetfulStore implements FeedStore<Frame> {
    private static final int MAX_FEEDS = 100_000;

    private final UUID id = UUID.randomUUID();
    private final Map<FeedId, FeedClaim> claims = new HashMap<>();
    private final Scheduler thread;
    private final Consumer<FeedBatch<Frame>> target;
    private long epoch;

    ForgetfulStore(Scheduler thread, Consumer<FeedBatch<Frame>> target) {
        this.thread = thread;
        this.target = target;
    }

    @Override
    public Mono<FeedClaim> claim(FeedId feed) {
        return Mono.fromSupplier(() -> {
                    FeedClaim last = claims.get(feed);
                    if (last == null && claims.size() == MAX_FEEDS) {
                        throw new Failure("the listener knows " + MAX_FEEDS + " spools already; start it again");
                    }
                    FeedClaim claim = new FeedClaim(id, ++epoch, last == null ? 0 : last.position());
                    claims.put(feed, claim);
                    return claim;
                })
                .subscribeOn(thread);
    }

    @Override
    public Mono<Boolean> store(FeedBatch<Frame> batch) {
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
