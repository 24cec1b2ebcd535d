package org.dssflux.cli.datatype;

import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.datatype.Datatype;
import org.dssflux.codec.datatype.Datatypes;
import org.dssflux.codec.datatype.External32;
import org.dssflux.codec.datatype.Memory;

/** Items in a file of native memory, whose data lies from offset {@code start} up to {@code end}. */
record Placement(Datatype type, long count, long origin, long start, long end) {
    private static final long OPEN = -1;

    /** Returns as many items as the input turns out to hold. Its start and end are those of the first. */
    static Placement open(Datatype type, long origin) {
        Placement first = of(type, 1, origin);
        return new Placement(type, OPEN, origin, first.start, first.end);
    }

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

    boolean isOpen() {
        return count == OPEN;
    }

    boolean hasItem(long index) {
        return isOpen() || index < count;
    }

    /** Tells whether each item lies wholly behind the one before. */
    boolean ascends() {
        return type.size() > 0 && type.extent() >= type.trueExtent();
    }

    /** Returns the items that make up a memory of this size. */
    Placement filling(long size) {
        // The origin may leave room for a header, which no item need follow.
        if (size == 0 || (size == origin && start >= origin)) {
            return of(type, 0, origin);
        }
        if (type.size() == 0 || type.extent() <= 0) {
            throw new Failure("the input's size does not tell how many items of this type it has; give --count");
        }
        long first = of(type, 1, origin).memorySize();
        if (size < first || (size - first) % type.extent() != 0) {
            String after = first == type.extent() ? "" : " (the first ends at " + first + ")";
            throw notWhole(size, type.extent() + " bytes" + after);
        }
        return of(type, 1 + (size - first) / type.extent(), origin);
    }

    /** Returns the items that pack into this many bytes. */
    Placement packedInto(long size) {
        long each = External32.size(External32.DATAREP, 1, type);
        if (size > 0 && (each == 0 || size % each != 0)) {
            throw notWhole(size, each + " bytes");
        }
        return of(type, size == 0 ? 0 : size / each, origin);
    }

    private static Failure notWhole(long size, String each) {
        return new Failure("the input has " + size + " bytes, which is no whole number of items of " + each
                + "; check the type, or give --count");
    }

    /** Returns the packed length, or 0 while it is open. */
    long packedLength() {
        return isOpen() ? 0 : External32.size(External32.DATAREP, count, type);
    }

    /** Returns the size of a memory that has the last item's padding too, as an array has; 0 while it is open. */
    long memorySize() {
        if (count <= 0) {
            return 0;
        }
        Datatype placed = Datatypes.hindexedBlock(count, new long[] {origin}, type);
        // Bounds that were moved away from the data must not turn further items into padding.
        long padding = Math.min(placed.lowerBound() + placed.extent() - end, type.extent() - type.trueExtent());
        return end + Math.max(0, padding);
    }

    long span() {
        return end - start;
    }

    /** Returns as many items as fit in {@code bytes}, but at least one; or all, if they interleave or descend. */
    Placement batch(long first, long bytes) {
        long items = ascends() ? Math.max(1, bytes / type.extent()) : count;
        return of(type, isOpen() ? items : Math.min(items, count - first), origin + first * type.extent());
    }

    /** Places the origin for a memory that holds just the bytes from {@code start} on. */
    Memory within(Memory span) {
        return span.withOrigin(origin - start);
    }
}
