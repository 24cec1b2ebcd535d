package org.dssflux.transport.kafka;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedPosition;
import org.dssflux.transport.feed.FeedStore;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A store that writes each value as a record of a Kafka topic, and its feed's position in the same transaction. A consumer with
 * {@code isolation.level=read_committed} sees each value once, and each feed in its order. Thread-safe.
 *
 * <p>Feeds are hashed to shards, each with one transactional id. A receiver fences a shard's last writer before it reads the
 * positions, so one that is stale can commit nothing. Receivers that {@link #share} the topic divide the shards between them.
 *
 * @param <T> the values
 */
public final class KafkaStore<T> implements FeedStore<T>, AutoCloseable {
    private static final long CLOSE_SECONDS = 10;

    private final Clients clients;
    private final String topic;
    private final Serializer<T> serializer;
    private final Admin admin;
    private final Mono<StoreTopics> topics;
    private final Map<Integer, Shard> shards = new HashMap<>();
    private volatile @Nullable Owners owners;
    private volatile boolean isClosed;

    KafkaStore(Clients clients, String topic, Serializer<T> serializer) {
        this.clients = clients;
        this.topic = Objects.requireNonNull(topic, "topic");
        this.serializer = serializer;
        this.admin = clients.admin();
        Mono<StoreTopics> known = Mono.fromCallable(() -> StoreTopics.open(clients, admin, topic))
                .subscribeOn(Clients.BLOCKING)
                .cacheInvalidateIf(StoreTopics::isOutdated);
        this.topics = Mono.defer(() -> isClosed ? Mono.error(closed()) : known);
    }

    /**
     * Returns a store on a topic that you have created. It does not wait for Kafka.
     *
     * @param settings those of Kafka's clients, as a map or {@code Properties}, with at least {@code bootstrap.servers}. One that starts with
     *     {@code producer.}, {@code consumer.} or {@code admin.} is for that kind alone
     * @param serde any that is thread-safe. A value for which it gives null is left out
     */
    public static <T> KafkaStore<T> open(Map<?, ?> settings, String topic, Serde<T> serde) {
        return new KafkaStore<>(new Clients(settings), topic, serde.serializer());
    }

    /** Completes once Kafka has answered and the topic is fit for use, and otherwise fails with the reason. */
    @CheckReturnValue
    public Mono<Void> ready() {
        return topics.then();
    }

    /**
     * Joins the topic's other receivers. From then on it serves only the shards that Kafka gives it, and sends other feeds to
     * their owners. Without this it takes over any shard that it is asked for, which suits a lone receiver.
     *
     * @param self where senders reach this receiver
     * @throws IllegalStateException if it was called before, or the store is closed
     */
    public synchronized void share(ContactUri self) {
        if (owners != null || isClosed) {
            throw new IllegalStateException("the store is " + (isClosed ? "closed" : "shared already"));
        }
        Owners joined = new Owners(
                clients, admin, StoreTopics.prefix(topic), Objects.requireNonNull(self, "self"), topics, this::shard);
        owners = joined;
        // Feeds that came between the bind and this call may have taken shards that will be others'.
        shards.values().forEach(Shard::release);
        joined.join();
    }

    @Override
    @CheckReturnValue
    public Mono<FeedClaim> claim(FeedId feed) {
        return asOwner(feed, true, tenure -> tenure.claim(feed));
    }

    @Override
    @CheckReturnValue
    public Mono<Boolean> store(FeedBatch<T> batch) {
        return asOwner(batch.feed(), false, tenure -> tenure.store(batch, serializer));
    }

    /** Any receiver can do this. If the feed's shard is another's, that one's feeds are interrupted for a moment. */
    @Override
    @CheckReturnValue
    public Mono<Void> retire(FeedId feed) {
        return topics.flatMap(current ->
                        shard(current.sharding.shardOf(feed)).call(current, true, tenure -> tenure.retire(feed)))
                .then();
    }

    /** Emits each feed that has a position, whichever receiver serves it, for example to retire those that are long idle. */
    @CheckReturnValue
    public Flux<FeedPosition> positions() {
        return topics.publishOn(Clients.BLOCKING).flatMapIterable(current -> {
            current.checkSame();
            List<FeedPosition> all = new ArrayList<>();
            Scan.ends(admin, current.shards())
                    .forEach((shard, end) -> all.addAll(Positions.read(clients, shard, end, current.sharding)
                            .feeds
                            .values()));
            return all;
        });
    }

    private <R> Mono<R> asOwner(FeedId feed, boolean mayRepeat, Function<Tenure, R> step) {
        return topics.flatMap(current -> {
            int index = current.sharding.shardOf(feed);
            Owners group = owners;
            Mono<R> call = shard(index).call(current, mayRepeat, step);
            return group == null ? call : group.admit(current.shard(index)).then(call);
        });
    }

    private synchronized Shard shard(int index) {
        if (isClosed && !shards.containsKey(index)) {
            throw closed();
        }
        return shards.computeIfAbsent(index, Shard::new);
    }

    private static KafkaException closed() {
        return new KafkaException("the store is closed");
    }

    /** Answers the calls that it has, for up to 10 seconds, and hands its shards to the other receivers. Close the server first. */
    @Override
    public void close() {
        List<CompletableFuture<Void>> ends = new ArrayList<>();
        synchronized (this) {
            isClosed = true;
            shards.values().forEach(shard -> ends.add(shard.close()));
            Owners group = owners;
            if (group != null) {
                ends.add(group.leave());
            }
        }
        CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
                .join();
        admin.close(Duration.ZERO);
    }
}
