package org.dssflux.transport.report;

import java.time.Duration;
import java.time.Instant;

/**
 * A time in which a host had ranks of a job, as far as is known, and did not report.
 *
 * @param host the host
 * @param from its last report before, or the job's first if it had none
 * @param to its next report, or the job's last if it had none
 */
public record DataGap(String host, Instant from, Instant to) {
    /** How many of a host's gaps a report lists. Its timeline shows them all. */
    public static final int MAX_PER_HOST = 100;

    /** Returns how long it lasted. */
    public Duration duration() {
        return Duration.between(from, to);
    }
}
