package org.dssflux.codec.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How to convert a type: a tree of runs, loops and sequences that shares the plans of its members.
 *
 * <p>Every node knows its external length, so any place in the stream is found by division and binary
 * search. A conversion therefore has no state but its position, and a seek costs nothing.
 *
 * <p>In all methods {@code origin} is the memory offset of displacement 0, and {@code packedAt} is
 * where the node's first external byte is, or would be if the chunk reached back that far.
 */
abstract sealed class Plan {
    static final Plan EMPTY = new Run(ExternalForm.BYTE, 0, 0);

    /** A sequence takes over the parts of member sequences, so that more can fuse, while it is this short. */
    private static final int FLAT_PARTS = 256;

    /** External bytes. */
    final long length;
    /** The least displacement that is touched. */
    final long low;
    /** The end of the last byte that is touched. */
    final long high;

    /** Whether it has an encoding that some values do not fit. */
    final boolean mayLose;

    /** What is done with the values that a plan comes to. */
    interface Visitor {
        /** Takes blocks of adjacent values. The blocks do not overlap in memory. */
        void values(
                ExternalForm encoding, long count, long at, long stride, long packedAt, long packedStride, int blocks);

        /** Takes the external bytes {@code from} up to {@code to} of one value. */
        void partOfValue(ExternalForm encoding, long at, long packedAt, int from, int to);
    }

    private Plan(long length, long low, long high, boolean mayLose) {
        this.mayLose = mayLose;
        this.length = length;
        this.low = low;
        this.high = high;
    }

    static Plan value(ExternalForm encoding) {
        return new Run(encoding, 1, 0);
    }

    /** Returns the plans one after another, with touching runs of the same encoding fused. */
    static Plan sequence(List<Plan> plans) {
        List<Plan> parts = new ArrayList<>();
        for (Plan plan : plans) {
            if (plan instanceof Sequence inner && parts.size() + inner.parts.length <= FLAT_PARTS) {
                for (Plan part : inner.parts) {
                    append(parts, part.moved(inner.offset));
                }
            } else {
                append(parts, plan);
            }
        }
        return parts.isEmpty() ? EMPTY : parts.size() == 1 ? parts.get(0) : Sequence.of(parts);
    }

    private static void append(List<Plan> parts, Plan next) {
        int last = parts.size() - 1;
        if (last >= 0
                && parts.get(last) instanceof Run before
                && next instanceof Run after
                && before.encoding == after.encoding
                && before.high == after.low) {
            parts.set(last, new Run(before.encoding, before.count + after.count, before.low));
        } else {
            parts.add(next);
        }
    }

    /** Returns copies of this plan, {@code stride} bytes apart. The caller has ruled out overflow. */
    final Plan repeated(long times, long stride) {
        if (times == 0 || length == 0) {
            return EMPTY;
        } else if (times == 1) {
            return this;
        } else if (this instanceof Run run && stride == high - low) {
            return new Run(run.encoding, times * run.count, low);
        } else if (this instanceof Loop loop && stride == loop.times * loop.stride) {
            return new Loop(loop.body, times * loop.times, loop.stride);
        }
        return new Loop(this, times, stride);
    }

    /** Converts this node's external bytes {@code from} up to {@code to}. */
    final void convert(Visitor visitor, long origin, long packedAt, long from, long to) {
        if (to - from == length) {
            convertCopies(visitor, origin, 0, packedAt, 0, 1);
        } else if (from < to) {
            convertPart(visitor, origin, packedAt, from, to);
        }
    }

    abstract Plan moved(long bytes);

    /** Returns where the value starts that has the external byte at {@code position}. */
    abstract long valueStart(long position);

    /** Converts whole copies that do not overlap in memory. Order holds within a copy, not between them. */
    abstract void convertCopies(
            Visitor visitor, long origin, long stride, long packedAt, long packedStride, int copies);

    /** Converts a range that is neither empty nor the whole. */
    abstract void convertPart(Visitor visitor, long origin, long packedAt, long from, long to);

    /** Adjacent values of one encoding. */
    private static final class Run extends Plan {
        final ExternalForm encoding;
        final long count;

        Run(ExternalForm encoding, long count, long displacement) {
            super(
                    count * encoding.externalSize,
                    displacement,
                    displacement + count * encoding.size,
                    !encoding.isReversal());
            this.encoding = encoding;
            this.count = count;
        }

        @Override
        Plan moved(long bytes) {
            return new Run(encoding, count, low + bytes);
        }

        @Override
        long valueStart(long position) {
            return position - position % encoding.externalSize;
        }

        @Override
        void convertCopies(Visitor visitor, long origin, long stride, long packedAt, long packedStride, int copies) {
            visitor.values(encoding, count, origin + low, stride, packedAt, packedStride, copies);
        }

        @Override
        void convertPart(Visitor visitor, long origin, long packedAt, long from, long to) {
            int size = encoding.externalSize;
            long position = from;
            while (position < to) {
                long index = position / size;
                long start = index * size;
                long at = origin + low + index * encoding.size;
                long whole = position == start ? (to - start) / size : 0;
                if (whole > 0) {
                    visitor.values(encoding, whole, at, 0, packedAt + start, 0, 1);
                    position += whole * size;
                } else {
                    int end = (int) Math.min(to - start, size);
                    visitor.partOfValue(encoding, at, packedAt + start, (int) (position - start), end);
                    position = start + end;
                }
            }
        }

        @Override
        public String toString() {
            return count + " " + encoding + " at " + low;
        }
    }

    /**
     * Evenly spaced rounds of a body. Rounds go in tiles that fit the first-level cache, and a tile goes
     * field by field: an array of structs becomes a few tight strided loops.
     */
    private static final class Loop extends Plan {
        private static final int TILE_BYTES = 16 * 1024;
        private static final int TILE_ROUNDS = 256;

        final Plan body;
        final long times;
        final long stride;
        private final int tile;

        Loop(Plan body, long times, long stride) {
            super(
                    times * body.length,
                    body.low + Math.min((times - 1) * stride, 0),
                    body.high + Math.max((times - 1) * stride, 0),
                    body.mayLose);
            this.body = body;
            this.times = times;
            this.stride = stride;
            // Where rounds may overlap, the last one written must win, so each goes by itself.
            boolean apart = Math.abs(stride) >= body.high - body.low;
            this.tile = apart ? (int) Math.max(1, Math.min(TILE_BYTES / body.length, TILE_ROUNDS)) : 1;
        }

        @Override
        Plan moved(long bytes) {
            return new Loop(body.moved(bytes), times, stride);
        }

        @Override
        long valueStart(long position) {
            long within = position % body.length;
            return position - within + body.valueStart(within);
        }

        @Override
        void convertCopies(
                Visitor visitor, long origin, long copyStride, long packedAt, long packedStride, int copies) {
            // The longer of the two loops goes innermost.
            if (times < copies) {
                for (long round = 0; round < times; round++) {
                    long roundAt = packedAt + round * body.length;
                    body.convertCopies(visitor, origin + round * stride, copyStride, roundAt, packedStride, copies);
                }
            } else {
                for (int copy = 0; copy < copies; copy++) {
                    convertRounds(visitor, origin + copy * copyStride, packedAt + copy * packedStride, times);
                }
            }
        }

        @Override
        void convertPart(Visitor visitor, long origin, long packedAt, long from, long to) {
            long position = from;
            while (position < to) {
                long round = position / body.length;
                long start = round * body.length;
                long whole = position == start ? (to - start) / body.length : 0;
                if (whole > 0) {
                    convertRounds(visitor, origin + round * stride, packedAt + start, whole);
                    position += whole * body.length;
                } else {
                    long end = Math.min(to - start, body.length);
                    body.convertPart(visitor, origin + round * stride, packedAt + start, position - start, end);
                    position = start + end;
                }
            }
        }

        private void convertRounds(Visitor visitor, long origin, long packedAt, long rounds) {
            for (long round = 0; round < rounds; round += tile) {
                int copies = (int) Math.min(rounds - round, tile);
                long roundAt = packedAt + round * body.length;
                body.convertCopies(visitor, origin + round * stride, stride, roundAt, body.length, copies);
            }
        }

        @Override
        public String toString() {
            return times + " times, " + stride + " apart (" + body + ")";
        }
    }

    /** Unlike parts, one after another. */
    private static final class Sequence extends Plan {
        final Plan[] parts;
        final long offset;
        /** Where each part's external bytes start. */
        private final long[] starts;

        private Sequence(Plan[] parts, long[] starts, long offset, long length, long low, long high, boolean mayLose) {
            super(length, low, high, mayLose);
            this.parts = parts;
            this.starts = starts;
            this.offset = offset;
        }

        static Sequence of(List<Plan> parts) {
            long[] starts = new long[parts.size()];
            long length = 0;
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            for (int i = 0; i < starts.length; i++) {
                Plan part = parts.get(i);
                starts[i] = length;
                length += part.length;
                low = Math.min(low, part.low);
                high = Math.max(high, part.high);
            }
            return new Sequence(
                    parts.toArray(Plan[]::new),
                    starts,
                    0,
                    length,
                    low,
                    high,
                    parts.stream().anyMatch(part -> part.mayLose));
        }

        @Override
        Plan moved(long bytes) {
            return new Sequence(parts, starts, offset + bytes, length, low + bytes, high + bytes, mayLose);
        }

        @Override
        long valueStart(long position) {
            int i = partAt(position);
            return starts[i] + parts[i].valueStart(position - starts[i]);
        }

        @Override
        void convertCopies(Visitor visitor, long origin, long stride, long packedAt, long packedStride, int copies) {
            for (int i = 0; i < parts.length; i++) {
                parts[i].convertCopies(visitor, origin + offset, stride, packedAt + starts[i], packedStride, copies);
            }
        }

        @Override
        void convertPart(Visitor visitor, long origin, long packedAt, long from, long to) {
            for (int i = partAt(from); i < parts.length && starts[i] < to; i++) {
                long start = starts[i];
                long end = Math.min(to - start, parts[i].length);
                parts[i].convert(visitor, origin + offset, packedAt + start, Math.max(from - start, 0), end);
            }
        }

        private int partAt(long position) {
            int found = Arrays.binarySearch(starts, position);
            return found >= 0 ? found : -found - 2;
        }

        @Override
        public String toString() {
            return Arrays.stream(parts).map(part -> part.moved(offset)).toList().toString();
        }
    }
}
