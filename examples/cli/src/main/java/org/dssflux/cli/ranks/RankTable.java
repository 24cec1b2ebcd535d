package org.dssflux.cli.ranks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;

/**
 * Rows laid out as aligned, printable lines.
 *
 * @param titles the line above the rows
 * @param body a line for each row
 * @param totals the line below them
 */
record RankTable(String titles, List<String> body, String totals) {
    private static final String UNKNOWN = "-";
    private static final String GAP = " ";

    /** Keeps one peer's long name from pushing everybody's figures off the screen. */
    private static final int MAX_CELL = 64;

    private static final List<Column> COLUMNS = List.of(
            new Column("HOST", false, Row::host, rows -> "total"),
            text("JOB", Row::job),
            text("STEP", Row::step),
            text("SLURM", Row::slurmJob),
            text("USER", Row::user),
            new Column("RANK", true, row -> row.rank() < 0 ? UNKNOWN : "" + row.rank(), rows -> "" + rows.size()),
            new Column("PID", true, row -> row.pid() == 0 ? UNKNOWN : "" + row.pid(), rows -> ""),
            text("S", row -> row.stats().map(stats -> "" + stats.state()).orElse(UNKNOWN)),
            figure("CPU%", Row::cpuPercent, RankTable::oneDecimal, UNKNOWN),
            figure("RSS MiB", of(stats -> (double) stats.rss()), RankTable::oneDecimal, UNKNOWN),
            figure("PSS MiB", Row::pss, RankTable::oneDecimal, ""),
            figure("THR", of(stats -> (double) stats.threads()), count -> "" + (long) count, UNKNOWN),
            figure("TIME", of(stats -> CpuMeter.seconds(stats.cpuTime())), RankTable::clock, UNKNOWN));

    static RankTable of(List<Row> rows) {
        List<StringBuilder> lines = IntStream.range(0, rows.size() + 2)
                .mapToObj(line -> new StringBuilder())
                .toList();
        COLUMNS.forEach(column -> column.appendTo(lines, rows));
        lines.get(0).append("COMMAND");
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            String last = row.stats().map(ProcessStats::command).orElse("(" + row.reason() + ")");
            lines.get(i + 1).append(Text.printable(last));
        }
        List<String> text =
                lines.stream().map(line -> line.toString().stripTrailing()).toList();
        return new RankTable(text.get(0), text.subList(1, rows.size() + 1), text.get(rows.size() + 1));
    }

    private static Column text(String title, Function<Row, String> cell) {
        return new Column(title, false, cell, rows -> "");
    }

    private static Function<Row, Optional<Double>> of(Function<ProcessStats, Double> figure) {
        return row -> row.stats().map(figure);
    }

    private static Column figure(
            String title, Function<Row, Optional<Double>> value, DoubleFunction<String> format, String ifMissing) {
        return new Column(
                title,
                true,
                row -> value.apply(row).map(format::apply).orElse(ifMissing),
                rows -> rows.stream()
                        .flatMap(row -> value.apply(row).stream())
                        .reduce(Double::sum)
                        .map(format::apply)
                        .orElse(UNKNOWN));
    }

    private static String oneDecimal(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }

    private static String clock(double seconds) {
        long whole = (long) seconds;
        return String.format(Locale.ROOT, "%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    }

    private record Column(
            String title, boolean alignsRight, Function<Row, String> cell, Function<List<Row>, String> total) {

        /** Adds nothing if no row has anything to say here. */
        void appendTo(List<StringBuilder> lines, List<Row> rows) {
            List<String> cells = new ArrayList<>();
            rows.forEach(row -> cells.add(Text.truncate(Text.printable(cell.apply(row)), MAX_CELL)));
            if (cells.stream().allMatch(String::isEmpty)) {
                return;
            }
            cells.replaceAll(text -> text.isEmpty() ? UNKNOWN : text);
            cells.add(0, title);
            cells.add(total.apply(rows));
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            for (int i = 0; i < cells.size(); i++) {
                String padding = " ".repeat(width - cells.get(i).length());
                lines.get(i)
                        .append(alignsRight ? " " + padding + cells.get(i) : cells.get(i) + padding)
                        .append(GAP);
            }
        }
    }
}
