package org.dssflux.transport.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.stats.MadeReports.rank;
import static org.dssflux.transport.stats.MadeReports.report;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.transport.feed.FeedId;
import org.junit.jupiter.api.Test;

class HostTableTest {
    private static final FeedId ONE = new FeedId(1, "n1", 1);
    private static final FeedId TWO = new FeedId(1, "n2", 2);

    private final AtomicLong nanos = new AtomicLong();
    private final HostTable table = new HostTable(nanos::get);

    @Test
    void aHostIsDownAfterThreeMissedReportsUntilAnyAgentReportsAgain() {
        table.update(ONE, report("n1", 0, rank(0, 1, 0)));
        pass(Duration.ofMillis(6100));
        assertThat(values("dss_node_up")).containsExactly(1.0);

        pass(Duration.ofSeconds(1));
        assertThat(values("dss_node_up")).containsExactly(0.0);
        assertThat(values("dss_node_load1")).isEmpty();
        assertThat(values("dss_job_ranks")).isEmpty();
        assertThat(ClusterMetrics.ofRanks(table.state()))
                .allMatch(family -> family.points().isEmpty());

        table.update(TWO, report("n1", 8));
        assertThat(table.state().agents()).isOne();
        assertThat(table.state().down()).isEmpty();
        assertThat(table.state().up().get(0).ranks()).isEmpty();
    }

    @Test
    void aHostThatHasLeftIsNotDownAndOneThatIsDownIsForgottenAfterAWeek() {
        table.update(ONE, report("n1", 0));
        table.update(TWO, report("n2", 0));
        table.leave(ONE);
        pass(Duration.ofDays(6));
        assertThat(table.state().down()).containsExactly(report("n2", 0));

        pass(Duration.ofDays(2));
        assertThat(values("dss_node_up")).isEmpty();
    }

    @Test
    void aJobsCpuTimeNeverFallsAndCountsNoRankTwice() {
        table.update(ONE, report("n1", 0, rank(0, 10, 0), rank(1, 20, 0)));
        table.update(TWO, report("n2", 0, rank(2, 300, 0)));
        assertThat(values("dss_job_cpu_seconds_total")).containsExactly(330.0);

        pass(Duration.ofMinutes(2));
        table.update(ONE, report("n1", 120, rank(0, 11, 0)));
        assertThat(values("dss_job_cpu_seconds_total")).containsExactly(331.0);
        assertThat(values("dss_job_ranks")).containsExactly(1.0);

        table.update(new FeedId(1, "n2", 3), report("n2", 120, rank(2, 302, 0)));
        assertThat(values("dss_job_cpu_seconds_total")).containsExactly(333.0);
    }

    @Test
    void aKillCountsOnceForRanksThatShareACgroupAndEarlierOnesDoNot() {
        table.update(ONE, report("n1", 0, rank(0, 1, 5), rank(1, 1, 5)));
        table.update(ONE, report("n1", 2, rank(0, 1, 6), rank(1, 1, 6)));

        assertThat(values("dss_job_oom_kills_total")).containsExactly(1.0);
        assertThat(values("dss_job_memory_limit_ratio")).containsExactly(0.25);
    }

    @Test
    void aKillThatEndsItsJobIsStillThereForTheNextScrapes() {
        table.update(ONE, report("n1", 0, rank(0, 1, 0)));
        table.update(ONE, report("n1", 2, rank(0, 3, 1)));
        table.update(ONE, report("n1", 4));

        pass(Duration.ofMinutes(4));
        assertThat(values("dss_job_oom_kills_total")).containsExactly(1.0);
        assertThat(values("dss_job_cpu_seconds_total")).containsExactly(3.0);
        assertThat(values("dss_job_ranks")).containsExactly(0.0);

        pass(Duration.ofMinutes(2));
        assertThat(values("dss_job_oom_kills_total")).isEmpty();
    }

    private void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    private List<Double> values(String name) {
        return ClusterMetrics.ofJobsAndHosts(table.state()).stream()
                .filter(family -> family.name().equals(name))
                .findFirst()
                .orElseThrow()
                .points()
                .stream()
                .map(MetricFamily.Point::value)
                .toList();
    }
}
