package org.dssflux.cli.demo;

import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.Field.item;

import java.util.Optional;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.ProcessStats;

/**
 * What one end has seen of the stream.
 *
 * @param checksum depends on the samples and their order
 * @param largest the sample with the greatest resident size
 */
record Tally(long count, long checksum, Optional<ProcessStats> largest) {
    static final MessageCodec<Tally> CODEC = MessageCodec.of(
            Tally::new,
            item(INT64, Tally::count),
            item(INT64, Tally::checksum),
            item(PSTAT.optional(), Tally::largest));

    boolean agreesWith(Tally other) {
        return count == other.count && checksum == other.checksum;
    }

    /** Keeps a tally without making garbage. Thread-safe. */
    static final class Counter {
        private long count;
        private long checksum;
        private Optional<ProcessStats> largest = Optional.empty();

        synchronized void add(ProcessStats stats) {
            count++;
            checksum = 31 * checksum + stats.pid() + stats.sampleTime().microseconds();
            if (largest.isEmpty() || stats.rss() > largest.get().rss()) {
                largest = Optional.of(stats);
            }
        }

        synchronized Tally tally() {
            return new Tally(count, checksum, largest);
        }
    }
}
