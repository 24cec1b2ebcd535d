package org.dssflux.transport.feed;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.log.ValueBlock;
import org.jspecify.annotations.Nullable;

/**
 * Values of one feed that are to be stored in one step. They are numbered from {@link #first} without gaps. Thread-safe.
 *
 * @param <T> the values
 */
public final class FeedBatch<T> {
    final List<ValueBlock> blocks;
    private final Topic<T> topic;
    private final FeedId feed;
    private final long epoch;
    private final long expected;
    private @Nullable List<T> values;

    FeedBatch(Topic<T> topic, FeedId feed, long epoch, long expected, List<ValueBlock> blocks) {
        this.topic = topic;
        this.feed = feed;
        this.epoch = epoch;
        this.expected = expected;
        this.blocks = blocks;
    }

    /**
     * Returns a batch as a receiver would make it, for testing a store.
     *
     * @throws IllegalArgumentException if there are no values, or they would start before the expected position
     */
    public static <T> FeedBatch<T> of(
            Topic<T> topic, FeedId feed, long epoch, long expected, long first, List<? extends T> values) {
        if (values.isEmpty() || first < expected) {
            throw new IllegalArgumentException("a batch has values, which start at or after the expected position");
        }
        return new FeedBatch<>(
                topic, feed, epoch, expected, BlockPacker.pack(topic, values, first, System.currentTimeMillis()));
    }

    /** Returns whose values they are. */
    public FeedId feed() {
        return feed;
    }

    /** Returns the epoch that the feed must still have. */
    public long epoch() {
        return epoch;
    }

    /** Returns the position that the feed must still have. */
    public long expected() {
        return expected;
    }

    /** Returns the first value's number. It is above {@link #expected} if those between were dropped, or went to another store. */
    public long first() {
        return blocks.get(0).first();
    }

    /** Returns the number after the last value's, which is the feed's new position. */
    public long end() {
        return blocks.get(blocks.size() - 1).end();
    }

    /** Returns the values, of which there is at least one. The first call decodes them. */
    public synchronized List<T> values() {
        if (values == null) {
            List<T> decoded = new ArrayList<>();
            BlockUnpacker<T> unpacker = new BlockUnpacker<>(topic);
            blocks.forEach(block -> unpacker.unpack(block, decoded::add));
            values = Collections.unmodifiableList(decoded);
        }
        return values;
    }

    @Override
    public String toString() {
        return "values " + first() + " to " + (end() - 1) + " of feed " + feed;
    }
}
