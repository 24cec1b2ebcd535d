package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.oob.OobBuilder;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * Takes a topic's feeds, and puts their values in a store. Immutable.
 *
 * <pre>{@code
 * OobServer server = FeedReceiver.of(TRADES, log.store()).attach(OobServer.create().port(4000)).bindNow();
 * }</pre>
 *
 * <p>Each feed has one batch in the store at a time, and the next is whatever arrives meanwhile. A server that shuts down
 * stores and confirms what it has taken, and tells its feeds to move on. So close the store after the server.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class FeedReceiver<T> {
    private static final int DEFAULT_BATCH_VALUES = 10_000;

    final Topic<T> topic;
    final FeedStore<T> store;
    final BiPredicate<PeerIdentity, FeedId> accepts;
    final int batchValues;
    final @Nullable Log aside;

    private FeedReceiver(
            Topic<T> topic,
            FeedStore<T> store,
            BiPredicate<PeerIdentity, FeedId> accepts,
            int batchValues,
            @Nullable Log aside) {
        this.topic = Objects.requireNonNull(topic, "topic");
        this.store = Objects.requireNonNull(store, "store");
        this.accepts = Objects.requireNonNull(accepts, "rule");
        this.batchValues = batchValues;
        this.aside = aside;
    }

    /**
     * Returns a receiver that takes any feed of the topic, from any peer that its server admits.
     *
     * @throws IllegalArgumentException if the topic has slices
     */
    public static <T> FeedReceiver<T> of(Topic<T> topic, FeedStore<T> store) {
        BlockPacker.checkCountable(topic);
        // A log never holds a batch's values as objects, so only their bytes need a bound.
        int batchValues = store instanceof LogStore ? Integer.MAX_VALUE : DEFAULT_BATCH_VALUES;
        return new FeedReceiver<>(topic, store, (sender, feed) -> true, batchValues, null);
    }

    /**
     * Sets the rule that says whether a peer may send a feed, for example by its certificate. It runs where handlers do, before
     * the feed is claimed, so a refused sender disturbs nobody. If it throws, the sender is refused.
     */
    public FeedReceiver<T> acceptIf(BiPredicate<PeerIdentity, FeedId> rule) {
        return new FeedReceiver<>(topic, store, rule, batchValues, aside);
    }

    /**
     * Sets the count at which a batch is full: 10,000, or for a log none. Values come in blocks of up to 1,000, which are not
     * split, so a batch can have 999 more. It is also full at 2 MiB on the wire.
     */
    public FeedReceiver<T> withBatchValues(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a batch takes at least one value, but got " + count);
        }
        return new FeedReceiver<>(topic, store, accepts, count, aside);
    }

    /**
     * Lets feeds go on past values that the topic cannot read, such as one that a record's constructor rejects. Their whole block,
     * of up to 1,000 values, goes to this log as it came, with a warning. The store then gets a batch without values.
     *
     * @throws IllegalArgumentException if the log is the store itself
     */
    public FeedReceiver<T> setUnreadableAsideIn(Log log) {
        if (store.equals(log.store())) {
            throw new IllegalArgumentException("unreadable values need a log of their own, not the store");
        }
        return new FeedReceiver<>(topic, store, accepts, batchValues, log);
    }

    /** Returns the builder with this receiver among its handlers. The topic's tag stays free for a handler of plain streams. */
    public <B extends OobBuilder<B>> B attach(B builder) {
        Receptions all = new Receptions(Schedulers.parallel());
        return builder.onExchange(
                FeedMessage.callFor(topic), (peer, messages) -> Reception.run(this, all, peer, messages));
    }
}
