package org.dssflux.quickstart;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.dssflux.quickstart.ExactlyOnce.Trade;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedStore;
import reactor.core.publisher.Mono;

/** The store of docs/feeds.md. */
final class MemoryStore implements FeedStore<Trade> {
    final Map<FeedId, List<Trade>> trades = new HashMap<>();
    private final Map<FeedId, FeedClaim> claims = new HashMap<>();
    private final UUID id = UUID.randomUUID(); // a real store keeps this with its data
    private long epoch;

    @Override
    public synchronized Mono<FeedClaim> claim(FeedId feed) {
        long position = claims.containsKey(feed) ? claims.get(feed).position() : 0;
        claims.put(feed, new FeedClaim(id, ++epoch, position));
        return Mono.just(claims.get(feed));
    }

    @Override
    public synchronized Mono<Boolean> store(FeedBatch<Trade> batch) {
        if (!new FeedClaim(id, batch.epoch(), batch.expected()).equals(claims.get(batch.feed()))) {
            return Mono.just(false);
        }
        trades.computeIfAbsent(batch.feed(), feed -> new ArrayList<>()).addAll(batch.values());
        claims.put(batch.feed(), new FeedClaim(id, batch.epoch(), batch.end()));
        return Mono.just(true);
    }

    @Override
    public synchronized Mono<Void> retire(FeedId feed) {
        claims.remove(feed);
        return Mono.empty();
    }
}
