package org.dssflux.transport.report;

import org.dssflux.transport.proc.HostReport;

/** When a host has reported, and so what counts as a gap in its reports. Times are milliseconds by its own clock. */
final class HostPulse {
    private static final long USUAL_INTERVAL = 2_000;
    private static final int MISSED_REPORTS = 3;

    /** A busy host may delay any report by this much, however short its interval. */
    private static final long LEAST_GAP = 2_000;

    private final String name;
    private final long first;
    private long last;
    private long interval = USUAL_INTERVAL;
    private long lastPause;
    private int cpus;

    HostPulse(HostReport report) {
        name = report.host();
        first = report.time().toEpochMilli();
        last = first;
    }

    void add(HostReport report) {
        long pause = report.time().toEpochMilli() - last;
        if (report.interval().toMillis() > 0) {
            interval = report.interval().toMillis();
        } else if (pause > 0) {
            // These reports don't give their interval. A gap is one long pause, and a slow pace two in a row.
            interval = lastPause == 0 ? pause : Math.min(pause, lastPause);
            lastPause = pause;
        }
        last += Math.max(0, pause);
        cpus = report.node().cpus();
    }

    String name() {
        return name;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    long interval() {
        return interval;
    }

    /** Returns how many CPUs it has, or zero if that is unknown. */
    int cpus() {
        return cpus;
    }

    boolean isGap(long pause) {
        return isGap(pause, interval);
    }

    static boolean isGap(long pause, long interval) {
        return pause > LEAST_GAP && pause / MISSED_REPORTS >= interval;
    }
}
