package org.dssflux.transport.stats;

import java.util.List;
import java.util.Map;

/**
 * One metric with all its series, by Prometheus's conventions and for any metrics library.
 *
 * @param name ends in {@code _total} for a counter, and is otherwise a gauge's
 * @param help what it means
 * @param points one for each series
 */
public record MetricFamily(String name, String help, List<Point> points) {
    /** Copies the list. */
    public MetricFamily {
        points = List.copyOf(points);
    }

    /** Tells whether it only ever rises. */
    public boolean isCounter() {
        return name.endsWith("_total");
    }

    /**
     * The present value of a series.
     *
     * @param labels with control characters replaced by visible escapes
     * @param value in seconds or bytes, where it has a unit
     */
    public record Point(Map<String, String> labels, double value) {}
}
