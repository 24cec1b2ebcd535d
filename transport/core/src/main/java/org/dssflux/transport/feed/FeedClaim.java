package org.dssflux.transport.feed;

import java.util.Objects;
import java.util.UUID;

/**
 * What a store answers when a feed is claimed.
 *
 * @param store the store's own id, which is made once and kept with its data, and so is the same for all who share it
 * @param epoch higher than that of any earlier claim of the feed
 * @param position the {@linkplain FeedBatch#end end} of the last batch stored, or 0
 */
public record FeedClaim(UUID store, long epoch, long position) {
    /** Refuses a negative position. */
    public FeedClaim {
        Objects.requireNonNull(store, "store");
        if (position < 0) {
            throw new IllegalArgumentException("a position must be 0 or more, but is " + position);
        }
    }
}
