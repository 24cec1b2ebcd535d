package org.dssflux.codec.buffer;

import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;

/**
 * Estimates the heap that the value being read will take: its bytes on the wire and the {@link Overhead} of its objects.
 * Only objects that repeat are counted, since the codec bounds the others. So most values cost nothing here.
 */
final class DecodedSize {
    final long limit;

    /** The overhead that a value may have for now. */
    long allowed = Long.MAX_VALUE;

    /** The overhead of a value that is within the limit, but was given up for needing more than is allowed; or 0. */
    long wanted;

    /** The stream offset that the value is known to reach, if that is ahead of the reader. */
    long end;

    /** Whether a reader that may outlive the value refers to this. */
    boolean shared;

    private long start;
    private long overhead;
    private boolean retired;

    DecodedSize(long limit) {
        this.limit = limit;
    }

    /** Starts a value, or another try at it, at a stream offset. */
    void begin(long offset) {
        start = offset;
        overhead = 0;
    }

    long overhead() {
        return overhead;
    }

    /** Counts objects before they are made, and throws if there is no room for them. */
    void add(long bytes, long offset) {
        if (retired) {
            return;
        }
        overhead += bytes;
        checkLimit(offset);
        if (overhead > allowed) {
            // An exception, because a user's reader may be running, and that must never see a starved read's dummies.
            wanted = overhead;
            throw new DssFormatException(Reason.LIMIT, offset, "the value must wait for memory", null);
        }
    }

    /** Throws if the value is too large, given that it reaches at least to a stream offset. */
    void checkLimit(long offset) {
        if (overhead > 0 && Math.max(offset, end) - start + overhead > limit) {
            throw tooLarge(offset);
        }
    }

    private DssFormatException tooLarge(long offset) {
        wanted = 0;
        return new DssFormatException(
                Reason.LIMIT,
                offset,
                "expected a value of at most " + limit + " bytes once decoded, found one of an estimated "
                        + (Math.max(offset, end) - start + overhead)
                        + " or more; withMaxDecodedBytes raises the limit",
                null);
    }

    /** Stops counting, so that readers which were kept cannot disturb later values, and returns a successor. */
    DecodedSize retire() {
        retired = true;
        DecodedSize next = new DecodedSize(limit);
        next.allowed = allowed;
        next.wanted = wanted;
        return next;
    }
}
