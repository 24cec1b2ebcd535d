package org.dssflux.cli.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.junit.jupiter.api.Test;

class RankTableTest {
    private static final Row UNREACHED =
            new Row("node1", "7", "", "", "", 2, 900, Optional.empty(), Optional.empty(), Optional.empty(), "no port");

    private final CpuMeter meter = new CpuMeter();

    @Test
    void percentagesComeFromTwoSamplesAndTotalsSkipRanksWithoutFigures() {
        meter.measure(List.of(row(0, 3700, 10, 100), row(1, 5, 10, 100)));
        RankTable table =
                RankTable.of(meter.measure(List.of(row(0, 3706, 14, 128.75f), row(1, 6, 14, 2000), UNREACHED)));

        assertThat(String.join("\n", table.titles(), String.join("\n", table.body()), table.totals()))
                .isEqualTo("""
                        HOST  JOB  RANK  PID S   CPU%  RSS MiB  PSS MiB  THR     TIME COMMAND
                        node0 7       0  100 R  150.0    128.8     50.0    3  1:01:46 solver
                        node0 7       1   99 R   25.0   2000.0     50.0    4  0:00:06 solver
                        node1 7       2  900 -      -        -        -    -        - (no port)
                        total         3         175.0   2128.8    100.0    7  1:01:52""");
    }

    @Test
    void aProcessThatWasAwayHasNoPercentage() {
        meter.measure(List.of(row(0, 1, 10, 1)));
        meter.measure(List.of());

        assertThat(meter.measure(List.of(row(0, 2, 12, 1))).get(0).cpuPercent()).isEmpty();
    }

    @Test
    void figuresSortLargestFirstAndRanksWithoutThemLast() {
        meter.measure(List.of(row(0, 50, 10, 1), row(1, 5, 10, 1)));
        List<Row> rows = meter.measure(List.of(UNREACHED, row(1, 7, 12, 9), row(0, 51, 12, 10)));

        assertThat(ranks(rows, SortOrder.RANK)).containsExactly(0, 1, 2);
        assertThat(ranks(rows, SortOrder.HOST)).containsExactly(0, 1, 2);
        assertThat(ranks(rows, SortOrder.PID)).containsExactly(1, 0, 2);
        assertThat(ranks(rows, SortOrder.CPU)).containsExactly(1, 0, 2);
        assertThat(ranks(rows, SortOrder.MEMORY)).containsExactly(0, 1, 2);
        assertThat(ranks(rows, SortOrder.THREADS)).containsExactly(1, 0, 2);
        assertThat(ranks(rows, SortOrder.TIME)).containsExactly(0, 1, 2);
    }

    @Test
    void agentsAreRecognisedHoweverTheyWereStarted() {
        assertThat(Monitors.isMonitor(1, List.of("java", "-jar", "/opt/dss-1.0.jar", "agent", "f")))
                .isTrue();
        assertThat(Monitors.isMonitor(1, List.of("bash", "examples/dss", "agent", "f")))
                .isTrue();
        assertThat(Monitors.isMonitor(1, List.of("./market-model", "agent", "dss")))
                .isFalse();
    }

    private static List<Integer> ranks(List<Row> rows, SortOrder order) {
        return rows.stream().sorted(order.comparator()).map(Row::rank).toList();
    }

    private static Row row(int rank, long cpuSeconds, long at, float rss) {
        ProcessStats stats = new ProcessStats(
                "node0",
                rank,
                100 - rank,
                "solver",
                'R',
                new Timeval(cpuSeconds, 0),
                20,
                (short) (3 + rank),
                50,
                4000,
                rss,
                4000,
                (short) 0,
                new Timeval(at, 0));
        return new Row(
                "node0",
                "7",
                "",
                "",
                "",
                rank,
                stats.pid(),
                Optional.of(stats),
                Optional.of(50.0),
                Optional.empty(),
                "");
    }
}
