package dev.verba.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.verba.datatype.DatatypeException.Problem;
import java.util.Arrays;

/**
 * Types for part of a multi-dimensional array, whose bounds are those of the whole array. The number of dimensions is the
 * length of {@code sizes}; the other arrays may be longer.
 */
public final class ArrayTypes {
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    /** Each dimension takes up to three levels of nesting. */
    public static final int MAX_DIMENSIONS = 256;

    private ArrayTypes() {}

    /** {@return a box within the array} A subsize may be 0. */
    public static Type subarray(long[] sizes, long[] subsizes, long[] starts, int order, Type type) {
        int dimensions = requireShape(sizes, order);
        Tree.Subarray box = new Tree.Subarray(
                sizes.clone(), copy("subsizes", subsizes, dimensions), copy("starts", starts, dimensions), order, type);
        Type part = type;
        for (int step = 0; step < dimensions; step++) {
            int d = order == ORDER_C ? dimensions - 1 - step : step;
            long size = box.sizes()[d];
            long subsize = box.subsizes()[d];
            long start = box.starts()[d];
            if (subsize < 0 || start < 0 || subsize > size - start) {
                throw refusal("In dimension " + d + ", " + subsize + " elements from index " + start
                        + " do not lie within the size of " + size + ". Check the subsizes and starts.");
            }
            part = spanning(size, part, Type.indexedBlock(subsize, new long[] {start}, part));
        }
        return Type.alias(box, part);
    }

    /** {@return one rank's share of an array that is dealt out over a grid of ranks} The grid is always in C order. */
    public static Type darray(
            int size,
            int rank,
            long[] sizes,
            long[] distributions,
            long[] blockSizes,
            long[] grid,
            int order,
            Type type) {
        int dimensions = requireShape(sizes, order);
        Tree.Darray share = new Tree.Darray(
                size,
                rank,
                sizes.clone(),
                copy("distributions", distributions, dimensions),
                copy("distribution arguments", blockSizes, dimensions),
                copy("grid sizes", grid, dimensions),
                order,
                type);
        long[] coordinates = coordinates(size, rank, share.grid());
        Type part = type;
        for (int step = 0; step < dimensions; step++) {
            int d = order == ORDER_C ? dimensions - 1 - step : step;
            try {
                part = cyclic(share.sizes()[d], blockSize(share, d), share.grid()[d], coordinates[d], part);
            } catch (ArithmeticException e) {
                throw Type.tooLarge("an array of sizes " + Arrays.toString(share.sizes()));
            }
        }
        return Type.alias(share, part);
    }

    private static long[] coordinates(int size, int rank, long[] grid) {
        long[] coordinates = new long[grid.length];
        long ranks = 1;
        for (int d = grid.length - 1; d >= 0 && ranks > 0; d--) {
            if (grid[d] < 1 || grid[d] > size / ranks) {
                ranks = 0;
            } else {
                coordinates[d] = rank / ranks % grid[d];
                ranks *= grid[d];
            }
        }
        if (ranks != size || size < 1) {
            throw refusal("The grid " + Arrays.toString(grid) + " does not have " + size
                    + " ranks. Its sizes must be positive, and their product the number of ranks.");
        }
        if (rank < 0 || rank >= size) {
            throw refusal("The rank is " + rank + ", but the grid has " + size + ". Use 0 to " + (size - 1) + ".");
        }
        return coordinates;
    }

    /** Every distribution is a cyclic one with the right block size. */
    private static long blockSize(Tree.Darray share, int d) {
        long size = share.sizes()[d];
        long ranks = share.grid()[d];
        long distribution = share.distributions()[d];
        long given = share.blockSizes()[d];
        if (distribution == DISTRIBUTE_NONE) {
            if (ranks != 1) {
                throw refusal("Dimension " + d + " is not distributed, but has " + ranks + " ranks. Give it 1.");
            }
            return size;
        }
        if (distribution != DISTRIBUTE_BLOCK && distribution != DISTRIBUTE_CYCLIC) {
            throw refusal("The distribution of dimension " + d + " is " + distribution
                    + ". Use MPI.DISTRIBUTE_BLOCK, MPI.DISTRIBUTE_CYCLIC or MPI.DISTRIBUTE_NONE.");
        }
        long least = distribution == DISTRIBUTE_BLOCK ? Math.ceilDiv(size, ranks) : 1;
        if (given != DISTRIBUTE_DFLT_DARG && given < least) {
            throw refusal("Blocks of " + given + " on " + ranks + " ranks do not cover the " + size
                    + " elements of dimension " + d + ". Use at least " + least + ", or MPI.DISTRIBUTE_DFLT_DARG.");
        }
        return Math.clamp(given, least, size);
    }

    /** {@return every so-manyth block of a row of items, of which the last may be short} */
    private static Type cyclic(long size, long blockSize, long ranks, long coordinate, Type item) {
        long first = multiplyExact(coordinate, blockSize);
        long period = multiplyExact(ranks, blockSize);
        long whole = Math.ceilDiv(Math.max(0, size / blockSize - coordinate), ranks);
        long tail = addExact(first, multiplyExact(whole, period));
        Type blocks = Type.struct(
                new long[] {1, Math.max(0, size - tail)},
                new long[] {multiplyExact(first, item.extent()), multiplyExact(tail, item.extent())},
                new Type[] {Type.vector(whole, blockSize, period, item), item});
        return spanning(size, item, blocks);
    }

    /** {@return part of a row of items, with the bounds of the whole row} */
    private static Type spanning(long size, Type item, Type part) {
        try {
            return Type.resized(part, 0, multiplyExact(size, item.extent()));
        } catch (ArithmeticException e) {
            throw Type.tooLarge("an array of " + size + " x " + item.extent() + " bytes");
        }
    }

    private static int requireShape(long[] sizes, int order) {
        if (sizes.length < 1 || sizes.length > MAX_DIMENSIONS) {
            throw refusal("The array has " + sizes.length + " dimensions. Give 1 to " + MAX_DIMENSIONS + " sizes.");
        }
        if (Arrays.stream(sizes).anyMatch(size -> size < 1)) {
            throw refusal("The array's sizes are " + Arrays.toString(sizes) + ". Each must be 1 or more.");
        }
        if (order != ORDER_C && order != ORDER_FORTRAN) {
            throw refusal("The order is " + order + ". Use MPI.ORDER_C or MPI.ORDER_FORTRAN.");
        }
        return sizes.length;
    }

    private static long[] copy(String name, long[] values, int dimensions) {
        if (values.length < dimensions) {
            throw refusal("There are " + dimensions + " dimensions but only " + values.length + " " + name
                    + ". Give one for each dimension.");
        }
        return Arrays.copyOf(values, dimensions);
    }

    private static DatatypeException refusal(String message) {
        return new DatatypeException(Problem.ARGUMENT, message);
    }
}
