package org.dssflux.transport.testkit;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedStore;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Checks that a {@link FeedStore} does its duties: epochs rise, a stale or repeated batch changes nothing, feeds are kept
 * apart, and races have one winner. It uses feeds with random identities, and leaves their values in the store. It cannot see
 * whether a store syncs. Immutable.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class StoreVerifier<T> {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int RACES = 20;

    private final Topic<T> topic;
    private final FeedStore<T> store;
    private final FeedStore<T> rival;
    private final IntFunction<T> samples;
    private final Function<FeedId, List<T>> stored;
    private final UnaryOperator<FeedStore<T>> restart;

    private StoreVerifier(
            Topic<T> topic,
            FeedStore<T> store,
            FeedStore<T> rival,
            IntFunction<T> samples,
            Function<FeedId, List<T>> stored,
            UnaryOperator<FeedStore<T>> restart) {
        this.topic = topic;
        this.store = store;
        this.rival = rival;
        this.samples = samples;
        this.stored = stored;
        this.restart = restart;
    }

    /**
     * Returns a verifier.
     *
     * @param samples gives a different value for each number, and an equal one each time
     * @param stored reads a feed's values back, in their order
     */
    public static <T> StoreVerifier<T> of(
            Topic<T> topic, FeedStore<T> store, IntFunction<T> samples, Function<FeedId, List<T>> stored) {
        return new StoreVerifier<>(topic, store, store, samples, stored, same -> same);
    }

    /** Adds another receiver's store on the same data, which then claims feeds away from the first and races with it. */
    public StoreVerifier<T> withRival(FeedStore<T> other) {
        return new StoreVerifier<>(topic, store, Objects.requireNonNull(other), samples, stored, restart);
    }

    /** Adds a way to close the store and open it again, which the last check uses. */
    public StoreVerifier<T> withRestart(UnaryOperator<FeedStore<T>> reopen) {
        return new StoreVerifier<>(topic, store, rival, samples, stored, Objects.requireNonNull(reopen));
    }

    /** Runs every check, and throws an {@link AssertionError} that names the first to fail. It blocks. */
    public void verify() {
        check("batches in order", this::batchesInOrder);
        check("a stale epoch", this::staleEpoch);
        check("a wrong position", this::wrongPosition);
        check("a gap", this::gap);
        check("feeds of like names", this::likeNames);
        check("retiring", this::retiring);
        check("the same batch twice at once", this::racingBatches);
        check("a claim during a batch", this::racingClaims);
        check("a restart", this::restarting);
    }

    private void check(String name, Consumer<FeedId> steps) {
        try {
            steps.accept(new FeedId(topic.tag(), "verifier", UUID.randomUUID().getLeastSignificantBits()));
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(name + ": " + failure.getMessage(), failure);
        }
    }

    private void batchesInOrder(FeedId feed) {
        FeedClaim claim = claim(store, feed, 0);
        expect("the result of the first batch", true, await(store.store(batch(feed, claim, 0, 3))));
        expect("the result of the second batch", true, await(store.store(batch(feed, claim, 3, 2500))));
        expectSuccessor(claim, claim(rival, feed, 2500));
        expectValues(feed, values(0, 2500));
    }

    private void staleEpoch(FeedId feed) {
        FeedClaim old = claim(store, feed, 0);
        FeedClaim current = claim(rival, feed, 0);
        expectSuccessor(old, current);
        expect(
                "the result under the old epoch",
                false,
                attempt(store, batch(feed, old, 0, 2)).block(PATIENCE));
        expect("the result under the new epoch", true, await(rival.store(batch(feed, current, 0, 3))));
        expectValues(feed, values(0, 3));
    }

    private void wrongPosition(FeedId feed) {
        FeedClaim claim = claim(store, feed, 0);
        expect("the result of a batch", true, await(store.store(batch(feed, claim, 0, 3))));
        expect("the result of the same again", false, await(store.store(batch(feed, claim, 0, 3))));
        expect("the result of one that is ahead", false, await(store.store(batch(feed, claim, 4, 6))));
        expectSuccessor(claim, claim(store, feed, 3));
        expectValues(feed, values(0, 3));
    }

    private void gap(FeedId feed) {
        FeedClaim claim = claim(store, feed, 0);
        long first = 1L << 40;
        FeedBatch<T> batch = FeedBatch.of(topic, feed, claim.epoch(), 0, first, values(0, 2));
        expect("the result of a batch that starts after the expected position", true, await(store.store(batch)));
        expectSuccessor(claim, claim(store, feed, first + 2));
        expectValues(feed, values(0, 2));
    }

    private void likeNames(FeedId feed) {
        List<FeedId> feeds = List.of(
                feed,
                new FeedId(feed.tag(), feed.name(), ~feed.instance()),
                new FeedId(feed.tag(), "verifier'; é/%", feed.instance()),
                new FeedId(feed.tag(), "v".repeat(170), feed.instance()));
        List<FeedClaim> claims =
                feeds.stream().map(each -> claim(store, each, 0)).toList();
        for (int i = 0; i < feeds.size(); i++) {
            FeedBatch<T> batch = batch(feeds.get(i), claims.get(i), 0, i + 1);
            expect("the result for " + feeds.get(i), true, await(store.store(batch)));
        }
        for (int i = 0; i < feeds.size(); i++) {
            expectSuccessor(claims.get(i), claim(store, feeds.get(i), i + 1));
            expectValues(feeds.get(i), values(0, i + 1));
        }
    }

    private void retiring(FeedId feed) {
        store.retire(feed).block(PATIENCE);
        FeedClaim claim = claim(store, feed, 0);
        expect("the result of a batch", true, await(store.store(batch(feed, claim, 0, 3))));
        store.retire(feed).block(PATIENCE);
        expect("the result of the next batch", false, await(store.store(batch(feed, claim, 3, 5))));
        expect("the result of the first again", false, await(store.store(batch(feed, claim, 0, 3))));
        expect("the store's id", claim.store(), claim(store, feed, 0).store());
        expectValues(feed, values(0, 3));
    }

    private void racingBatches(FeedId feed) {
        for (int at = 0; at < RACES; at++) {
            FeedBatch<T> batch = batch(feed, claim(store, feed, at), at, at + 1);
            long wins = await(Flux.just(store, rival, store, rival)
                    .flatMap(each -> attempt(each, batch).subscribeOn(Schedulers.parallel()))
                    .filter(won -> won)
                    .count());
            expect("the number of winners", 1L, wins);
        }
        expectValues(feed, values(0, RACES));
    }

    private void racingClaims(FeedId feed) {
        int position = 0;
        for (int race = 0; race < RACES; race++) {
            FeedBatch<T> batch = batch(feed, claim(store, feed, position), position, position + 50);
            Mono<Long> claimed = Mono.defer(() -> rival.claim(feed))
                    .retry(3)
                    .map(FeedClaim::position)
                    .subscribeOn(Schedulers.parallel());
            position = await(attempt(store, batch)
                            .subscribeOn(Schedulers.parallel())
                            .zipWith(claimed, (won, at) -> at))
                    .intValue();
        }
        // Nothing may be stored under an old epoch once a claim has given its answer.
        expect("the position", (long) position, await(store.claim(feed)).position());
        expectValues(feed, values(0, position));
    }

    private void restarting(FeedId feed) {
        FeedClaim before = claim(store, feed, 0);
        expect("the result of a batch", true, await(store.store(batch(feed, before, 0, 3))));
        expectSuccessor(before, claim(restart.apply(store), feed, 3));
        expectValues(feed, values(0, 3));
    }

    /** A store may refuse the loser of a race with an error, as a database does when it aborts a transaction. */
    private Mono<Boolean> attempt(FeedStore<T> at, FeedBatch<T> batch) {
        return Mono.defer(() -> at.store(batch)).onErrorReturn(false);
    }

    private FeedClaim claim(FeedStore<T> at, FeedId feed, long position) {
        FeedClaim claim = await(at.claim(feed));
        expect("the position that a claim gives", position, claim.position());
        return claim;
    }

    private FeedBatch<T> batch(FeedId feed, FeedClaim claim, int from, int to) {
        return FeedBatch.of(topic, feed, claim.epoch(), from, from, values(from, to));
    }

    private List<T> values(int from, int to) {
        return IntStream.range(from, to).mapToObj(samples).toList();
    }

    private void expectValues(FeedId feed, List<T> expected) {
        List<T> found = stored.apply(feed);
        expect("the number of values stored", expected.size(), found.size());
        for (int i = 0; i < found.size(); i++) {
            expect("value " + i, expected.get(i), found.get(i));
        }
    }

    private static void expectSuccessor(FeedClaim earlier, FeedClaim later) {
        expect("the store's id", earlier.store(), later.store());
        if (later.epoch() <= earlier.epoch()) {
            throw new AssertionError("expected an epoch above " + earlier.epoch() + ", found " + later.epoch());
        }
    }

    private static void expect(String what, Object expected, @Nullable Object found) {
        if (!Objects.deepEquals(expected, found)) {
            throw new AssertionError(what + ": expected " + expected + ", found " + found);
        }
    }

    private static <R> R await(Mono<R> result) {
        return result.blockOptional(PATIENCE).orElseThrow(() -> new AssertionError("expected a result, found none"));
    }
}
