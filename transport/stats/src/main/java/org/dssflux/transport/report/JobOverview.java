package org.dssflux.transport.report;

import java.util.List;
import java.util.Optional;

/**
 * The jobs that a query picked.
 *
 * @param jobs all of them, the earliest first
 * @param report the full report, if there is exactly one job
 */
public record JobOverview(List<JobSummary> jobs, Optional<JobReport> report) {
    /** Copies the list. */
    public JobOverview {
        jobs = List.copyOf(jobs);
    }
}
