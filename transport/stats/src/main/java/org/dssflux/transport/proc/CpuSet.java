package org.dssflux.transport.proc;

import java.util.BitSet;
import java.util.StringJoiner;

/**
 * Some of a host's CPUs. Equal sets have equal lists.
 *
 * @param list their numbers as Linux lists them, such as {@code 0-3,8}
 */
public record CpuSet(String list) {
    /** No CPUs, which stands for "unknown". */
    public static final CpuSet UNKNOWN = new CpuSet("");

    /** Linux supports 8,192. */
    private static final int MAX_CPU = 65_535;

    /** Puts the list in order, and throws {@link IllegalArgumentException} if it is none. */
    public CpuSet {
        list = format(parse(list), 0);
    }

    /** Returns the set of these CPUs. */
    public static CpuSet of(BitSet cpus) {
        return new CpuSet(format(cpus, 0));
    }

    /** Returns a new set with a bit for each CPU. */
    public BitSet toBitSet() {
        return parse(list);
    }

    /** Returns how many CPUs there are. */
    public int count() {
        return toBitSet().cardinality();
    }

    @Override
    public String toString() {
        return list;
    }

    CpuSet shifted(int by) {
        return by == 0 ? this : new CpuSet(format(toBitSet(), by));
    }

    private static BitSet parse(String list) {
        BitSet cpus = new BitSet();
        for (String range : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            int dash = range.indexOf('-');
            int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash));
            int last = Integer.parseInt(range.substring(dash + 1));
            if (first > last || last > MAX_CPU) {
                throw new IllegalArgumentException("expected CPUs from 0 to " + MAX_CPU + ", found " + range);
            }
            cpus.set(first, last + 1);
        }
        return cpus;
    }

    private static String format(BitSet cpus, int shift) {
        StringJoiner list = new StringJoiner(",");
        int first = cpus.nextSetBit(0);
        while (first >= 0) {
            int last = cpus.nextClearBit(first) - 1;
            list.add(first == last ? Integer.toString(first + shift) : (first + shift) + "-" + (last + shift));
            first = cpus.nextSetBit(last + 1);
        }
        return list.toString();
    }
}
