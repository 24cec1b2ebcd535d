package org.dssflux.transport.log;

/**
 * When a log's segments rotate, and when old ones are deleted. {@link Long#MAX_VALUE} is no limit.
 *
 * @param segmentBytes a segment ends with the commit that takes it past this size
 */
public record Retention(long segmentBytes, long maxBytes, long maxAgeMillis) {
    /** Only whole segments are deleted, so a limit is kept to within one part in this many. */
    private static final int SEGMENTS = 8;

    /** Shortens the segments so that several fit the size limit. */
    public Retention {
        segmentBytes = Math.max(1, Math.min(segmentBytes, maxBytes / SEGMENTS));
    }

    /** Returns how long a segment takes values. */
    public long segmentMillis() {
        return Math.max(1, maxAgeMillis / SEGMENTS);
    }
}
