package org.dssflux.transport.report;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Instant;
import java.util.Objects;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Picks jobs out of hosts' reports, and sums them up. It is immutable. Each answer reads the reports once, to their end,
 * in memory that does not grow with the number of samples. A host's reports must come in order, and repeats do no harm.
 */
@CheckReturnValue
public final class JobQuery {
    private static final JobQuery ALL = new JobQuery(null, null, Instant.MIN, Instant.MAX);

    private final @Nullable String job;
    private final @Nullable String user;
    private final Instant since;
    private final Instant until;

    private JobQuery(@Nullable String job, @Nullable String user, Instant since, Instant until) {
        if (since.isAfter(until)) {
            throw new IllegalArgumentException("the period would start at " + since + ", after its end at " + until);
        }
        this.job = job;
        this.user = user;
        this.since = since;
        this.until = until;
    }

    /** Returns the query for every job. */
    public static JobQuery all() {
        return ALL;
    }

    /** Picks a job by its {@link JobSummary#id}, or one step by a name such as {@code 4711.0}. */
    public JobQuery job(String id) {
        return new JobQuery(Objects.requireNonNull(id, "id"), user, since, until);
    }

    /** Picks one user's jobs. */
    public JobQuery user(String name) {
        return new JobQuery(job, Objects.requireNonNull(name, "name"), since, until);
    }

    /** Leaves out earlier reports, and what ranks had used by then. */
    public JobQuery since(Instant time) {
        return new JobQuery(job, user, time, until);
    }

    /** Leaves out later reports. */
    public JobQuery until(Instant time) {
        return new JobQuery(job, user, since, time);
    }

    /** Lists the jobs, and reports in full if there is just one. Of several, it keeps no rank that has ended. */
    public Mono<JobOverview> overview(Publisher<HostReport> reports) {
        return read(reports, 1).map(JobLedger::overview);
    }

    /** Reports on each job in full, the earliest first. That takes up to a KiB for each rank, and 40 MiB besides. */
    public Flux<JobReport> reports(Publisher<HostReport> reports) {
        return read(reports, Integer.MAX_VALUE).flatMapIterable(JobLedger::jobs).map(JobTally::report);
    }

    private Mono<JobLedger> read(Publisher<HostReport> reports, int mostInFull) {
        return Flux.from(reports)
                .filter(report ->
                        !report.time().isBefore(since) && !report.time().isAfter(until))
                .collect(() -> new JobLedger(this::picks, since, mostInFull), JobLedger::add);
    }

    private boolean picks(JobStep step) {
        return (job == null || step.isNamed(job) || job.equals(JobSummary.idOf(step)))
                && (user == null || user.equals(step.user()));
    }
}
