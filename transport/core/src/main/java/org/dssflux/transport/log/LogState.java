package org.dssflux.transport.log;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.dssflux.codec.value.Bytes;

/** What a log's entries add up to. Writing and opening apply them in the same way. Not thread-safe. */
final class LogState {
    final Map<String, Standing> feeds = new LinkedHashMap<>();
    UUID id = UUID.randomUUID();

    /** The number of values ever appended. */
    long offset;

    /** The last epoch given to any feed, so that one that was retired never gets an old epoch again. */
    long epoch;

    Bytes note = Bytes.EMPTY;

    void apply(LogEntry entry) {
        if (entry instanceof LogEntry.Head head) {
            id = head.log();
            offset = head.offset();
            epoch = head.epoch();
            note = head.note();
            feeds.putAll(head.feeds());
        } else if (entry instanceof LogEntry.Batch batch) {
            offset += batch.count();
            feeds.computeIfPresent(
                    batch.feed(),
                    (feed, old) -> new Standing(old.epoch(), batch.first() + batch.count(), old.millis()));
        } else if (entry instanceof LogEntry.Claim claim) {
            epoch = Math.max(epoch, claim.standing().epoch());
            feeds.put(claim.feed(), claim.standing());
        } else if (entry instanceof LogEntry.Retirement retirement) {
            feeds.remove(retirement.feed());
        } else if (entry instanceof LogEntry.Note latest) {
            note = latest.bytes();
        } else if (entry instanceof LogEntry.Bare) {
            offset++;
        }
    }

    LogEntry.Head head() {
        return new LogEntry.Head(id, offset, epoch, note, feeds);
    }
}
