package org.dssflux.codec.datatype;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * MPI's twelve type constructors. Arguments are in MPI's order, without the counts that equal an array's
 * length, and arrays are copied. A result must be {@linkplain Datatype#commit() committed} before it is
 * packed; its members need not be.
 *
 * <p>Each throws a {@link DatatypeException}: {@code COUNT} for a negative count, {@code TYPE} for a
 * missing type, and {@code ARG} for a negative block length, arrays of unequal length, a figure that
 * overflows 64 bits, or nesting deeper than {@link Datatype#MAX_DEPTH}.
 */
public final class Datatypes {
    private Datatypes() {}

    /** Returns {@code count} copies of a type, one extent apart. */
    public static Datatype contiguous(long count, Datatype type) {
        MpiChecks.count(count);
        int depth = depth(type, 1);
        return new Datatype(new Expression("contiguous", count, type), type.shape.contiguous(count), depth, false);
    }

    /** Returns {@code count} blocks of {@code blockLength} copies, with the stride in extents of the type. */
    public static Datatype vector(long count, long blockLength, long stride, Datatype type) {
        return strided(
                "vector", count, blockLength, stride, MpiChecks.present(type).extent(), type);
    }

    /** Returns {@code count} blocks of {@code blockLength} copies, with the stride in bytes. */
    public static Datatype hvector(long count, long blockLength, long stride, Datatype type) {
        return strided("hvector", count, blockLength, stride, 1, type);
    }

    /** Returns blocks of differing length, with displacements in extents of the type. */
    public static Datatype indexed(long[] blockLengths, long[] displacements, Datatype type) {
        return listed(
                "indexed", blockLengths, displacements, MpiChecks.present(type).extent(), type);
    }

    /** Returns blocks of differing length, with displacements in bytes. */
    public static Datatype hindexed(long[] blockLengths, long[] displacements, Datatype type) {
        return listed("hindexed", blockLengths, displacements, 1, type);
    }

    /** Returns blocks of one length, with displacements in extents of the type. */
    public static Datatype indexedBlock(long blockLength, long[] displacements, Datatype type) {
        return uniform(
                "indexed_block",
                blockLength,
                displacements,
                MpiChecks.present(type).extent(),
                type);
    }

    /** Returns blocks of one length, with displacements in bytes. */
    public static Datatype hindexedBlock(long blockLength, long[] displacements, Datatype type) {
        return uniform("hindexed_block", blockLength, displacements, 1, type);
    }

    /**
     * Returns blocks of differing length and type, with displacements in bytes. Unless a member has
     * explicit bounds, the extent is padded to the alignment, as a C compiler pads a struct.
     */
    public static Datatype struct(long[] blockLengths, long[] displacements, Datatype... types) {
        MpiChecks.sameLength("blocklengths", blockLengths.length, "displacements", displacements.length);
        MpiChecks.sameLength("blocklengths", blockLengths.length, "types", types.length);
        int depth = Arrays.stream(types).mapToInt(type -> depth(type, 1)).max().orElse(1);
        Shape shape = blocks(i -> blockLengths[i], displacements, 1, i -> types[i]);
        return new Datatype(new Expression("struct", blockLengths, displacements, List.of(types)), shape, depth, false);
    }

    /** Returns a copy of a type, committed if the type is. */
    public static Datatype dup(Datatype type) {
        int depth = depth(type, 1);
        return new Datatype(new Expression("dup", type), type.shape.dup(), depth, type.isCommitted());
    }

    /**
     * Returns a type's entries, unmoved, with explicit bounds; committed if the type is. The extent may be
     * zero or negative. Types built on the result inherit its bounds and are not padded.
     */
    public static Datatype resized(Datatype type, long lowerBound, long extent) {
        int depth = depth(type, 1);
        Shape shape = type.shape.resized(lowerBound, extent);
        return new Datatype(new Expression("resized", type, lowerBound, extent), shape, depth, type.isCommitted());
    }

    /**
     * Returns a box inside a multi-dimensional array, with the bounds of the whole array. Starts count
     * from 0 under both orders.
     *
     * @throws DatatypeException {@code ARG} also if there is no dimension, or the box is empty or does
     *     not lie inside the array
     */
    public static Datatype subarray(long[] sizes, long[] subsizes, long[] starts, Order order, Datatype type) {
        int depth = depth(type, sizes.length);
        Shape shape = ArrayShapes.subarray(sizes, subsizes, starts, order, type.shape);
        return new Datatype(new Expression("subarray", sizes, subsizes, starts, order, type), shape, depth, false);
    }

    /**
     * Returns the cells that one rank owns of an array that is dealt out over a grid of processes, with
     * the bounds of the whole array. A rank may own nothing.
     *
     * @throws DatatypeException {@code ARG} also if there is no dimension, a size is below 1, the rank is
     *     not one of the processes, the grid does not have that many, or a distribution does not fit
     */
    public static Datatype darray(
            long processes,
            long rank,
            long[] sizes,
            List<Distribution> distributions,
            long[] grid,
            Order order,
            Datatype type) {
        int depth = depth(type, sizes.length);
        Shape shape = ArrayShapes.darray(processes, rank, sizes, distributions, grid, order, type.shape);
        List<String> words = distributions.stream().map(Distribution::word).toList();
        List<String> dargs = distributions.stream().map(Distribution::darg).toList();
        Expression expression = new Expression("darray", processes, rank, sizes, words, dargs, grid, order, type);
        return new Datatype(expression, shape, depth, false);
    }

    private static Datatype strided(String name, long count, long blockLength, long stride, long unit, Datatype type) {
        MpiChecks.count(count);
        MpiChecks.notNegative("a block length", blockLength);
        int depth = depth(type, 1);
        Shape shape = type.shape.hvector(count, blockLength, MpiChecks.multiply(stride, unit));
        return new Datatype(new Expression(name, count, blockLength, stride, type), shape, depth, false);
    }

    private static Datatype listed(String name, long[] blockLengths, long[] displacements, long unit, Datatype type) {
        MpiChecks.sameLength("blocklengths", blockLengths.length, "displacements", displacements.length);
        int depth = depth(type, 1);
        Shape shape = blocks(i -> blockLengths[i], displacements, unit, i -> type);
        return new Datatype(new Expression(name, blockLengths, displacements, type), shape, depth, false);
    }

    private static Datatype uniform(String name, long blockLength, long[] displacements, long unit, Datatype type) {
        MpiChecks.notNegative("a block length", blockLength);
        int depth = depth(type, 1);
        Shape shape = blocks(i -> blockLength, displacements, unit, i -> type);
        return new Datatype(new Expression(name, blockLength, displacements, type), shape, depth, false);
    }

    private static Shape blocks(
            IntToLongFunction lengths, long[] displacements, long unit, IntFunction<Datatype> types) {
        return Shape.struct(IntStream.range(0, displacements.length)
                .mapToObj(
                        i -> block(lengths.applyAsLong(i), MpiChecks.multiply(displacements[i], unit), types.apply(i)))
                .toList());
    }

    private static Block block(long length, long displacement, Datatype type) {
        MpiChecks.notNegative("a block length", length);
        return Block.of(type.shape, length, displacement);
    }

    private static int depth(Datatype member, int levels) {
        if (levels > Datatype.MAX_DEPTH - MpiChecks.present(member).depth) {
            throw MpiChecks.badArgument(Parser.TOO_DEEP);
        }
        return member.depth + levels;
    }
}
