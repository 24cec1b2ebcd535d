package org.dssflux.transport.report;

import java.util.Arrays;

/**
 * One rank's CPU and memory over time, in a bounded number of cells. A cell lasts a power of two of milliseconds and starts
 * at a multiple of that, so cells merge in pairs when room runs out, and those of any two tracks line up.
 */
final class Track {
    private static final int COVERED_MILLIS = 0;
    private static final int CPU_MILLIS = 1;
    private static final int MOST_BYTES = 2;
    private static final int FIGURES = 3;

    private int shift;
    private long firstCell;
    private int length = 1;
    private float[] cells = new float[FIGURES];

    /** Cells start no longer than the interval, so that each sample has its own. */
    Track(long start, long intervalMillis) {
        shift = 63 - Long.numberOfLeadingZeros(Math.max(1, intervalMillis));
        firstCell = start >> shift;
    }

    /** Returns the logarithm of a cell's milliseconds. */
    int shift() {
        return shift;
    }

    /** Makes room up to this time, which is no earlier than any before. */
    void reach(long time, int maxCells) {
        while ((time >> shift) - firstCell >= maxCells) {
            mergePairs();
        }
        length = (int) ((time >> shift) - firstCell + 1);
        int room = cells.length / FIGURES;
        if (room < length || room > maxCells) {
            cells = Arrays.copyOf(cells, Math.min(maxCells, 2 * length) * FIGURES);
        }
    }

    private void mergePairs() {
        float[] merged = new float[cells.length];
        for (int cell = 0; cell < length; cell++) {
            int from = cell * FIGURES;
            int to = (int) (((firstCell + cell) >> 1) - (firstCell >> 1)) * FIGURES;
            merged[to + COVERED_MILLIS] += cells[from + COVERED_MILLIS];
            merged[to + CPU_MILLIS] += cells[from + CPU_MILLIS];
            merged[to + MOST_BYTES] = Math.max(merged[to + MOST_BYTES], cells[from + MOST_BYTES]);
        }
        length = (int) (((firstCell + length - 1) >> 1) - (firstCell >> 1) + 1);
        cells = merged;
        firstCell >>= 1;
        shift++;
    }

    /** Spreads CPU time evenly over the time between two samples. */
    void addCpu(long from, long to, long cpuMillis) {
        float busy = (float) cpuMillis / (to - from);
        for (long cell = from >> shift; cell <= to >> shift; cell++) {
            long overlap = Math.min(to, (cell + 1) << shift) - Math.max(from, cell << shift);
            cells[index(cell) + COVERED_MILLIS] += overlap;
            cells[index(cell) + CPU_MILLIS] += busy * overlap;
        }
    }

    void addMemory(long time, long bytes) {
        int at = index(time >> shift) + MOST_BYTES;
        cells[at] = Math.max(cells[at], (float) bytes);
    }

    /** Returns the CPUs that were busy in the sampled part of a period, or NaN if none of it was. */
    double busyCpus(long from, long to) {
        double covered = 0;
        double cpu = 0;
        for (long cell = Math.max(firstCell, from >> shift); cell <= lastCellBefore(to); cell++) {
            covered += cells[index(cell) + COVERED_MILLIS];
            cpu += cells[index(cell) + CPU_MILLIS];
        }
        return covered > 0 ? cpu / covered : Double.NaN;
    }

    /** Returns the most memory in a period. One that falls between two samples has the earlier's, and one in a gap NaN. */
    double mostBytes(long from, long to) {
        float most = 0;
        for (long cell = Math.max(firstCell, from >> shift); cell <= lastCellBefore(to); cell++) {
            most = Math.max(most, cells[index(cell) + MOST_BYTES]);
        }
        if (most == 0 && Double.isNaN(busyCpus(from, to))) {
            return Double.NaN;
        }
        for (long cell = lastCellBefore(to); most == 0 && cell >= firstCell; cell--) {
            most = cells[index(cell) + MOST_BYTES];
        }
        return most;
    }

    /** Returns the most memory of each cell that has a sample, in order. */
    double[] memoryLevels() {
        double[] levels = new double[length];
        Arrays.setAll(levels, cell -> cells[cell * FIGURES + MOST_BYTES]);
        return Arrays.stream(levels).filter(bytes -> bytes > 0).toArray();
    }

    private long lastCellBefore(long time) {
        return Math.min(firstCell + length - 1, (time - 1) >> shift);
    }

    private int index(long cell) {
        return (int) (cell - firstCell) * FIGURES;
    }
}
