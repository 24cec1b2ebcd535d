package org.dssflux.cli.ranks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Works out CPU percentages, which a PSTAT lacks, from one round of samples to the next. Not thread-safe. */
public final class CpuMeter {
    private Map<Key, ProcessStats> previous = Map.of();

    /** Returns a timeval in seconds. Unlike {@link Timeval#toDuration}, no peer's value can overflow it. */
    public static double seconds(Timeval time) {
        return time.seconds() + time.microseconds() / 1e6;
    }

    /** Returns the rows with their percentages, and forgets processes that are not among them. */
    public List<Row> measure(List<Row> rows) {
        List<Row> measured = rows.stream()
                .map(row -> row.withCpuPercent(row.stats().flatMap(now -> percent(row, now))))
                .toList();
        previous = new HashMap<>();
        rows.forEach(row -> row.stats().ifPresent(stats -> previous.put(new Key(row.host(), row.pid()), stats)));
        return measured;
    }

    private Optional<Double> percent(Row row, ProcessStats now) {
        ProcessStats before = previous.get(new Key(row.host(), row.pid()));
        if (before == null) {
            return Optional.empty();
        }
        double elapsed = seconds(now.sampleTime()) - seconds(before.sampleTime());
        double used = seconds(now.cpuTime()) - seconds(before.cpuTime());
        return elapsed > 0 ? Optional.of(Math.max(0, 100 * used / elapsed)) : Optional.empty();
    }

    private record Key(String host, int pid) {}
}
