package org.dssflux.transport.log;

import java.util.Map;
import java.util.UUID;
import org.dssflux.codec.value.Bytes;

/** One frame of a segment. {@link Entries} has the bytes. */
sealed interface LogEntry {
    /** Starts a segment with all that the earlier ones had established, so that they can be deleted. */
    record Head(UUID log, long offset, long epoch, Bytes note, Map<String, Standing> feeds) implements LogEntry {
        public Head {
            if (offset < 0 || offset > Long.MAX_VALUE / 2) {
                throw new IllegalArgumentException("a segment cannot start at " + offset);
            }
        }
    }

    /** Gives a number to a format, for the batches that follow in the segment. */
    record Definition(int slot, Format format) implements LogEntry {}

    /** Values, which belong to no feed if its name is empty. */
    record Batch(String feed, int slot, long first, int count, long millis, Bytes body) implements LogEntry {
        public Batch {
            ValueBlock.checkRange(first, count);
        }
    }

    record Claim(String feed, Standing standing) implements LogEntry {}

    record Retirement(String feed) implements LogEntry {}

    /** The state of the log's owner. The latest one counts. */
    record Note(Bytes bytes) implements LogEntry {}

    /** Follows a sync, only to say how far it went. */
    record Mark() implements LogEntry {}

    /** A frame from before the file became a log, with its header. It has no checksum. */
    record Bare(int tag, Bytes frame) implements LogEntry {}
}
