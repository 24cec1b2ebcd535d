package org.dssflux.transport.feed;

import java.time.Instant;

/**
 * What a store remembers of a feed until it is retired.
 *
 * @param feed which one
 * @param position the end of its last batch
 * @param lastActive when it was last claimed or stored to, to a minute, by the receiver's clock. A connected feed is claimed
 *     again after each idle hour
 */
public record FeedPosition(FeedId feed, long position, Instant lastActive) {}
