package org.dssflux.transport.kafka;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.dssflux.transport.feed.FeedId;

/**
 * A value as a {@link KafkaStore} has written it.
 *
 * @param feed whose it is
 * @param number its number in that feed, from 0
 * @param time when it was stored
 * @param value the value
 * @param <T> the value's type
 */
public record StoredValue<T>(FeedId feed, long number, Instant time, T value) {
    private static final String FEED = "dssflux.feed";
    private static final String NUMBER = "dssflux.number";

    /**
     * Reads a record that a consumer of your own has polled.
     *
     * @throws SerializationException if no store wrote it
     */
    public static <T> StoredValue<T> from(ConsumerRecord<?, T> record) {
        return from(record, record.value());
    }

    static <T> StoredValue<T> from(ConsumerRecord<?, ?> record, T value) {
        try {
            return new StoredValue<>(
                    FeedId.parse(new String(header(record, FEED), StandardCharsets.UTF_8)),
                    Positions.parse(header(record, NUMBER)),
                    Instant.ofEpochMilli(record.timestamp()),
                    value);
        } catch (IllegalArgumentException e) {
            throw new SerializationException(placeOf(record) + " was not written by a feed store", e);
        }
    }

    private static byte[] header(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        if (header == null || header.value() == null) {
            throw new IllegalArgumentException("it has no header " + name);
        }
        return header.value();
    }

    static List<Header> headers(byte[] feed, long number) {
        return List.of(new RecordHeader(FEED, feed), new RecordHeader(NUMBER, Positions.toBytes(number)));
    }

    static String placeOf(ConsumerRecord<?, ?> record) {
        return "the record at offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
    }
}
