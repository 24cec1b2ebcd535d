package org.dssflux.transport.kafka;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedPosition;
import org.jspecify.annotations.Nullable;

/** What one partition of the positions says, which docs/formats.md specifies. */
final class Positions {
    /** The key of the record with which each writer starts. */
    static final String TAKEOVER = "takeover";

    final Map<FeedId, FeedPosition> feeds = new HashMap<>();

    private @Nullable Sharding sharding;

    private Positions() {}

    /** Reads a partition up to an offset, and fails if it has lost records. */
    static Positions read(Clients clients, TopicPartition partition, long end, Sharding expected) {
        Positions positions = new Positions();
        try (Scan scan = new Scan(clients, Map.of(partition, end), null)) {
            while (!scan.isDone()) {
                scan.next().forEach(positions::add);
            }
        }
        if (positions.sharding == null) {
            throw lost(partition);
        } else if (!positions.sharding.equals(expected)) {
            throw new KafkaException(partition + " has " + positions.sharding + ", but its store has " + expected);
        }
        return positions;
    }

    /** Records are deleted from the start, and the first is the sharding. So while that is there, all are. */
    static KafkaException lost(TopicPartition partition) {
        return new KafkaException("records have been deleted from " + partition + ", so feeds' positions are lost. "
                + remedy(partition.topic()));
    }

    static String remedy(String topic) {
        return "Use another topic. Or, to go on although values may then repeat, make " + topic
                + " anew with cleanup.policy=compact";
    }

    private void add(ConsumerRecord<String, byte[]> record) {
        try {
            if (Sharding.KEY.equals(record.key()) && record.value() != null) {
                sharding = Sharding.parse(record.value());
            } else if (!TAKEOVER.equals(record.key())) {
                FeedId feed = FeedId.parse(String.valueOf(record.key()));
                if (record.value() == null) {
                    feeds.remove(feed);
                } else {
                    feeds.put(
                            feed,
                            new FeedPosition(feed, parse(record.value()), Instant.ofEpochMilli(record.timestamp())));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new KafkaException(StoredValue.placeOf(record) + " is no feed's position", e);
        }
    }

    /** Numbers are decimal text, so that Kafka's own tools show them. */
    static byte[] toBytes(long position) {
        return Long.toString(position).getBytes(StandardCharsets.US_ASCII);
    }

    static long parse(byte[] position) {
        return Long.parseLong(new String(position, StandardCharsets.US_ASCII));
    }
}
