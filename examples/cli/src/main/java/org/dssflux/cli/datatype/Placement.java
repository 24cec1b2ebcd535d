package org.dssflux.cli.datatype;

import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.datatype.Datatype;
import org.dssflux.codec.datatype.Datatypes;
import org.dssflux.codec.datatype.External32;
import org.dssflux.codec.datatype.Memory;

/** Items in a file of native memory, whose data lies from offset {@code start} up to {@code end}. */
record Placement(Datatype type, long count, long origin, long start, long end) {
    static Placement of(Datatype type, long count, long origin) {
        if (count == 0 || type.size() == 0) {
            return new Placement(type, 0, 0, 0, 0);
        }
        Datatype placed = Datatypes.hindexedBlock(count, new long[] {origin}, type);
        long start = placed.trueLowerBound();
        if (start < 0) {
            throw new Failure("the data starts at offset " + start + ", before the memory; give --origin "
                    + (origin - start) + " or more");
        }
        return new Placement(type, count, origin, start, start + placed.trueExtent());
    }

    long packedLength() {
        return External32.size(External32.DATAREP, count, type);
    }

    long span() {
        return end - start;
    }

    /** Returns as many items as fit in {@code bytes}, but at least one; or all, if they interleave or descend. */
    Placement batch(long first, long bytes) {
        long items = type.extent() < type.trueExtent() ? count : Math.max(1, bytes / Math.max(1, type.extent()));
        return of(type, Math.min(items, count - first), origin + first * type.extent());
    }

    /** Places the origin for a memory that holds just the bytes from {@code start} on. */
    Memory within(Memory span) {
        return span.withOrigin(origin - start);
    }
}
