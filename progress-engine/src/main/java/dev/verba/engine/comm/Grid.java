package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Messenger;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A Cartesian topology. Ranks are in row-major order: the last coordinate changes fastest. */
public final class Grid implements VirtualTopology {
    public final int[] dims;
    public final boolean[] periods;

    /** The distance in ranks between neighbours along each dimension. */
    private final int[] strides;

    final int size;

    private Grid(int[] dims, boolean[] periods) {
        this.dims = dims;
        this.periods = periods;
        this.strides = new int[dims.length];
        int product = 1;
        for (int d = dims.length - 1; d >= 0; d--) {
            strides[d] = product;
            product *= dims[d];
        }
        this.size = product;
    }

    /** {@return the grid that a program describes, which must fit in so many ranks} */
    public static Grid of(int[] dims, boolean[] periods, int ranks, int errorIfTooLarge) {
        int[] sizes = Mistake.requireGiven(dims, ErrorClass.ARG, "dims").clone();
        VirtualTopology.requireLength(
                "periods", Mistake.requireGiven(periods, ErrorClass.ARG, "periods").length, sizes.length, "dimensions");
        long product = 1;
        for (int size : sizes) {
            if (size <= 0) {
                throw new Mistake(
                        ErrorClass.DIMS,
                        "The dimensions are " + Arrays.toString(sizes)
                                + ". Make each positive; CartComm.createDims fills in zeros.");
            }
            product *= size;
            if (product > ranks) {
                throw new Mistake(
                        errorIfTooLarge,
                        "A grid of " + Arrays.toString(sizes) + " needs more ranks than the communicator's " + ranks
                                + ". Use a smaller grid or more ranks.");
            }
        }
        return new Grid(sizes, Arrays.copyOf(periods, sizes.length));
    }

    @Override
    public int ranksUsed(int available) {
        return size;
    }

    @Override
    public Neighbours neighboursOf(int rank) {
        int[] ranks = new int[2 * dims.length];
        Arrays.setAll(ranks, side -> shifted(rank, side / 2, side % 2 == 0 ? -1 : 1));
        return new Neighbours(ranks, ranks, true);
    }

    public int[] coordinates(int rank) {
        return IntStream.range(0, dims.length).map(d -> coordinate(rank, d)).toArray();
    }

    private int coordinate(int rank, int dimension) {
        return rank / strides[dimension] % dims[dimension];
    }

    public int rankAt(int[] coords) {
        VirtualTopology.requireLength(
                "coords", Mistake.requireGiven(coords, ErrorClass.ARG, "coords").length, dims.length, "dimensions");
        int rank = 0;
        for (int d = 0; d < dims.length; d++) {
            if (!periods[d] && (coords[d] < 0 || coords[d] >= dims[d])) {
                throw new Mistake(
                        ErrorClass.ARG,
                        "Coordinate " + d + " is " + coords[d] + ", and that dimension is not periodic. Use 0 to "
                                + (dims[d] - 1) + ".");
            }
            rank += Math.floorMod(coords[d], dims[d]) * strides[d];
        }
        return rank;
    }

    /** {@return the rank so many steps along a dimension, or PROC_NULL past an edge} */
    public int shifted(int rank, int dimension, long steps) {
        if (dimension < 0 || dimension >= dims.length) {
            throw new Mistake(
                    ErrorClass.DIMS,
                    "The direction is " + dimension + ", but the grid has " + dims.length
                            + " dimensions. Count them from 0.");
        }
        int from = coordinate(rank, dimension);
        int to = Math.floorMod(from + steps, dims[dimension]);
        return periods[dimension] || to == from + steps ? rank + (to - from) * strides[dimension] : Messenger.NOBODY;
    }

    /** {@return the grid of the dimensions that remain} */
    Grid sub(boolean[] remain) {
        int[] kept = kept(remain);
        boolean[] keptPeriods = new boolean[kept.length];
        for (int d = 0; d < kept.length; d++) {
            keptPeriods[d] = periods[kept[d]];
        }
        return new Grid(Arrays.stream(kept).map(d -> dims[d]).toArray(), keptPeriods);
    }

    /** {@return the ranks that differ from this one only in the dimensions that remain} */
    ProcessGroup ranksOfSub(boolean[] remain, int rank) {
        int[] kept = kept(remain);
        Grid sub = sub(remain);
        int[] ranks = new int[sub.size];
        Arrays.fill(ranks, rank);
        for (int d = 0; d < kept.length; d++) {
            for (int member = 0; member < ranks.length; member++) {
                ranks[member] += (sub.coordinate(member, d) - coordinate(rank, kept[d])) * strides[kept[d]];
            }
        }
        return ProcessGroup.of(ranks);
    }

    private int[] kept(boolean[] remain) {
        VirtualTopology.requireLength(
                "remainDims",
                Mistake.requireGiven(remain, ErrorClass.ARG, "remainDims").length,
                dims.length,
                "dimensions");
        return IntStream.range(0, dims.length).filter(d -> remain[d]).toArray();
    }
}
