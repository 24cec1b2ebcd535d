package org.dssflux.transport;

import java.time.Duration;
import java.util.Map;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;

/**
 * A snapshot of one peer's counters, since its session began.
 *
 * @param name the peer's name
 * @param reconnects connections after the first
 * @param unhandled a plain peer's frames, or a dssflux peer's streams, on tags that have no handler
 * @param bytesHeld bytes in this side's stream windows now, both directions
 * @param topics counters by tag; tags after the first 1,024 are summed under {@link Topic#RESERVED_TAG}
 * @param named the counters of the first 1,024 topics that have names, by name
 */
public record PeerMetrics(
        ProcessName name,
        long reconnects,
        long unhandled,
        long bytesHeld,
        Map<Integer, TopicMetrics> topics,
        Map<String, TopicMetrics> named) {
    private static final TopicMetrics UNUSED = new TopicMetrics(0, 0, 0, 0, Duration.ZERO, 0);

    /** Copies the maps. */
    public PeerMetrics {
        topics = Map.copyOf(topics);
        named = Map.copyOf(named);
    }

    /** Returns one tag's counters, which are zero if it has not been used. */
    public TopicMetrics topic(int tag) {
        return topics.getOrDefault(tag, UNUSED);
    }

    /** Returns the counters of the topic with this name, which are zero if it has not been used. */
    public TopicMetrics topic(String topicName) {
        return named.getOrDefault(topicName, UNUSED);
    }

    /**
     * The counters of one tag or name. Bytes are the encoder's; those sent again after a reconnect count once.
     *
     * @param valuesSent taken from sources
     * @param valuesReceived delivered to subscribers
     * @param bytesSent taken from encoders
     * @param bytesReceived arrived
     * @param stalled time during which a stream had to wait for the receiver
     * @param dropped values that an overflow policy dropped, at either end
     */
    public record TopicMetrics(
            long valuesSent, long valuesReceived, long bytesSent, long bytesReceived, Duration stalled, long dropped) {}
}
