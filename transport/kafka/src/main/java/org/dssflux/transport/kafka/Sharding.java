package org.dssflux.transport.kafka;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.feed.FeedId;

/**
 * Which partition takes a feed's values, and which shard its position. It is fixed when a store is made, so that partitions
 * which are added later move no feed.
 */
record Sharding(int partitions, int shards) {
    /** The key under which every partition of the positions holds it. */
    static final String KEY = "sharding";

    private static final Pattern TEXT = Pattern.compile("version=1 partitions=([1-9]\\d{0,8}) shards=([1-9]\\d{0,8})");

    static Sharding parse(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        Matcher fields = TEXT.matcher(text);
        if (!fields.matches()) {
            throw new KafkaException("the positions are in a format that this release does not know: "
                    + Text.printable(Text.truncate(text, 100)));
        }
        return new Sharding(Integer.parseInt(fields.group(1)), Integer.parseInt(fields.group(2)));
    }

    byte[] toBytes() {
        return ("version=1 partitions=" + partitions + " shards=" + shards).getBytes(StandardCharsets.UTF_8);
    }

    /** As Kafka's own partitioner does with the record's key, so that joins by name work. */
    int partitionOf(FeedId feed) {
        return Utils.toPositive(Utils.murmur2(feed.name().getBytes(StandardCharsets.UTF_8))) % partitions;
    }

    int shardOf(FeedId feed) {
        return partitionOf(feed) % shards;
    }
}
