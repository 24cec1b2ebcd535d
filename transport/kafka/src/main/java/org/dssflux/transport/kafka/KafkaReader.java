package org.dssflux.transport.kafka;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Reads back what a {@link KafkaStore} has written: each value once, and each feed in its order. It joins no group and
 * remembers nothing. Values come on a thread of its own, which may block. Immutable.
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class KafkaReader<T> {
    private final Clients clients;
    private final String topic;
    private final Deserializer<T> deserializer;
    private final @Nullable Instant since;

    private KafkaReader(Clients clients, String topic, Deserializer<T> deserializer, @Nullable Instant since) {
        this.clients = clients;
        this.topic = Objects.requireNonNull(topic, "topic");
        this.deserializer = deserializer;
        this.since = since;
    }

    /** Returns a reader of all that the topic still has. The settings are as for {@link KafkaStore#open}. */
    public static <T> KafkaReader<T> of(Map<?, ?> settings, String topic, Serde<T> serde) {
        return new KafkaReader<>(new Clients(settings), topic, serde.deserializer(), null);
    }

    /** Starts each partition at its first value that was stored at this time or later. */
    public KafkaReader<T> since(Instant time) {
        return new KafkaReader<>(clients, topic, deserializer, Objects.requireNonNull(time, "time"));
    }

    /** Emits what had been confirmed when it was subscribed to. It waits for the transactions that are then open. */
    public Flux<StoredValue<T>> read() {
        return values(false);
    }

    /** As {@link #read}, and goes on for ever, also through a broker's absence. */
    public Flux<StoredValue<T>> follow() {
        return values(true);
    }

    private Flux<StoredValue<T>> values(boolean follows) {
        return Scan.flux(() -> new Scan(clients, ends(follows), since)).map(this::decode);
    }

    private Map<TopicPartition, Long> ends(boolean follows) {
        Admin admin = clients.admin();
        try {
            Map<TopicPartition, Long> ends =
                    new HashMap<>(Scan.ends(admin, Topics.partitionsOf(Topics.require(admin, topic))));
            if (follows) {
                ends.replaceAll((partition, end) -> Scan.ENDLESS);
            }
            return ends;
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private StoredValue<T> decode(ConsumerRecord<String, byte[]> record) {
        T value;
        try {
            value = deserializer.deserialize(topic, record.headers(), record.value());
        } catch (RuntimeException e) {
            throw new SerializationException(StoredValue.placeOf(record) + ": " + e.getMessage(), e);
        }
        return StoredValue.from(record, value);
    }
}
