package org.dssflux.codec.datatype;

import java.util.List;

/** Checks and builds subarrays and distributed arrays, one dimension at a time from the fastest. */
final class ArrayShapes {
    private ArrayShapes() {}

    static Shape subarray(long[] sizes, long[] subsizes, long[] starts, Order order, Shape cell) {
        MpiChecks.sameLength("sizes", sizes.length, "subsizes", subsizes.length);
        MpiChecks.sameLength("sizes", sizes.length, "starts", starts.length);
        checkSizes(sizes);
        for (int i = 0; i < sizes.length; i++) {
            MpiChecks.within("the subsize of dimension " + i, subsizes[i], 1, sizes[i]);
            MpiChecks.within("the start of dimension " + i, starts[i], 0, sizes[i] - subsizes[i]);
        }
        Shape inner = cell;
        long step = cell.figures().extent();
        long offset = 0;
        for (int done = 0; done < sizes.length; done++) {
            int i = dimension(done, sizes.length, order);
            inner = switch (done) {
                case 0 -> cell.contiguous(subsizes[i]);
                case 1 -> cell.hvector(subsizes[i], subsizes[dimension(0, sizes.length, order)], step);
                default -> inner.hvector(subsizes[i], 1, step);
            };
            offset = MpiChecks.add(offset, MpiChecks.multiply(starts[i], step));
            step = MpiChecks.multiply(step, sizes[i]);
        }
        return inner.inArray(offset, step);
    }

    static Shape darray(
            long processes,
            long rank,
            long[] sizes,
            List<Distribution> distributions,
            long[] grid,
            Order order,
            Shape cell) {
        MpiChecks.sameLength("sizes", sizes.length, "distribs", distributions.size());
        MpiChecks.sameLength("sizes", sizes.length, "psizes", grid.length);
        checkSizes(sizes);
        long[] coordinates = coordinates(processes, rank, grid);
        Shape inner = cell.dup();
        long step = cell.figures().extent();
        long offset = 0;
        for (int done = 0; done < sizes.length; done++) {
            int i = dimension(done, sizes.length, order);
            long blockSize = distributions.get(i).blockSize(sizes[i], grid[i]);
            long owned = owned(sizes[i], blockSize, grid[i], coordinates[i]);
            long blockStep = MpiChecks.multiply(blockSize, step);
            Shape share = distributions.get(i).scheme == Distribution.Scheme.CYCLIC
                    ? cyclic(inner, owned, blockSize, MpiChecks.multiply(grid[i], blockStep))
                    : inner.hvector(owned, 1, step);
            offset = MpiChecks.add(offset, MpiChecks.multiply(coordinates[i], blockStep));
            step = MpiChecks.multiply(step, sizes[i]);
            inner = share.resized(0, step);
        }
        return inner.inArray(offset, step);
    }

    private static Shape cyclic(Shape inner, long owned, long blockSize, long period) {
        long blocks = owned / blockSize;
        long rest = owned % blockSize;
        Shape whole = inner.hvector(blocks, blockSize, period);
        return rest == 0
                ? whole
                : Shape.struct(
                        List.of(Block.of(whole, 1, 0), Block.of(inner, rest, MpiChecks.multiply(blocks, period))));
    }

    /** Returns how many indices of a dimension belong to one coordinate. */
    private static long owned(long size, long blockSize, long processes, long coordinate) {
        long wholeBlocks = size / blockSize;
        long nextInTurn = wholeBlocks % processes;
        long blocks = wholeBlocks / processes + (coordinate < nextInTurn ? 1 : 0);
        return blocks * blockSize + (coordinate == nextInTurn ? size % blockSize : 0);
    }

    /** Returns a rank's place in the process grid, which is row-major under both orders. */
    private static long[] coordinates(long processes, long rank, long[] grid) {
        MpiChecks.positive("the number of processes", processes);
        MpiChecks.within("the rank", rank, 0, processes - 1);
        long[] coordinates = new long[grid.length];
        long product = 1;
        for (int i = grid.length - 1; i >= 0; i--) {
            MpiChecks.positive("the psize of dimension " + i, grid[i]);
            coordinates[i] = rank / product % grid[i];
            product = MpiChecks.multiply(product, grid[i]);
        }
        if (product != processes) {
            throw MpiChecks.badArgument(
                    "the psizes multiply to " + product + ", but there are " + processes + " processes");
        }
        return coordinates;
    }

    private static void checkSizes(long[] sizes) {
        MpiChecks.positive("the number of dimensions", sizes.length);
        for (int i = 0; i < sizes.length; i++) {
            MpiChecks.positive("the size of dimension " + i, sizes[i]);
        }
    }

    private static int dimension(int faster, int dimensions, Order order) {
        return switch (order) {
            case C -> dimensions - 1 - faster;
            case FORTRAN -> faster;
        };
    }
}
