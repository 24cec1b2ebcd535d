package org.dssflux.codec.datatype;

import java.util.Locale;
import java.util.OptionalLong;

/** How {@link Datatypes#darray} deals out the indices of one dimension: MPI's distrib and darg together. */
public final class Distribution {
    enum Scheme {
        BLOCK,
        CYCLIC,
        NONE
    }

    final Scheme scheme;
    private final OptionalLong blockSize;

    Distribution(Scheme scheme, OptionalLong blockSize) {
        this.scheme = scheme;
        this.blockSize = blockSize;
    }

    /** Gives each process one block, of the least size that covers the dimension. */
    public static Distribution block() {
        return new Distribution(Scheme.BLOCK, OptionalLong.empty());
    }

    /** Gives each process one block of {@code size} indices. The blocks must cover the dimension. */
    public static Distribution block(long size) {
        return new Distribution(Scheme.BLOCK, OptionalLong.of(size));
    }

    /** Deals out single indices in turn. */
    public static Distribution cyclic() {
        return new Distribution(Scheme.CYCLIC, OptionalLong.empty());
    }

    /** Deals out blocks of {@code size} indices in turn. */
    public static Distribution cyclic(long size) {
        return new Distribution(Scheme.CYCLIC, OptionalLong.of(size));
    }

    /** Leaves the dimension whole. The process grid must have size 1 along it. */
    public static Distribution none() {
        return new Distribution(Scheme.NONE, OptionalLong.empty());
    }

    /** Returns how many adjacent indices go to one process. */
    long blockSize(long size, long processes) {
        if (scheme == Scheme.NONE) {
            if (processes != 1) {
                throw MpiChecks.badArgument("a dimension distributed as none needs a psize of 1, but has " + processes);
            }
            return size;
        }
        long covering = (size - 1) / processes + 1;
        long chosen = blockSize.orElse(scheme == Scheme.BLOCK ? covering : 1);
        MpiChecks.positive("a darg", chosen);
        if (scheme == Scheme.BLOCK && chosen < covering) {
            throw MpiChecks.badArgument(
                    processes + " blocks of " + chosen + " do not cover a dimension of size " + size);
        }
        return chosen;
    }

    String word() {
        return scheme.name().toLowerCase(Locale.ROOT);
    }

    String darg() {
        return blockSize.isPresent() ? Long.toString(blockSize.getAsLong()) : "default";
    }

    @Override
    public String toString() {
        return word() + "(" + darg() + ")";
    }
}
