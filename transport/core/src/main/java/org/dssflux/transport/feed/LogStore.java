package org.dssflux.transport.feed;

import reactor.core.publisher.Mono;

/** A log as a store. A batch's blocks are written as they came. */
record LogStore<T>(Log log) implements FeedStore<T> {
    @Override
    public Mono<FeedClaim> claim(FeedId feed) {
        return log.commit(commit -> commit.claim(feed.toString()))
                .map(standing -> new FeedClaim(log.id(), standing.epoch(), standing.position()));
    }

    @Override
    public Mono<Boolean> store(FeedBatch<T> batch) {
        return log.commit(commit ->
                commit.append(batch.feed().toString(), batch.epoch(), batch.expected(), batch.end(), batch.blocks));
    }

    @Override
    public Mono<Void> retire(FeedId feed) {
        return log.change(commit -> commit.retire(feed.toString()));
    }
}
