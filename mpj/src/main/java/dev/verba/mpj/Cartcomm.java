package dev.verba.mpj;

import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid, in row-major order. */
public class Cartcomm extends Intracomm {
    Cartcomm() {}

    private mpi.CartComm grid() {
        return (mpi.CartComm) core();
    }

    /** {@return the grid's shape, and this rank's coordinates} */
    public CartParms Get() throws MPIException {
        return new CartParms(grid().getTopo());
    }

    /** {@return the rank at these coordinates, which wrap round in periodic dimensions} */
    public int Rank(int[] coords) throws MPIException {
        return grid().getRank(coords);
    }

    /** {@return a rank's coordinates} */
    public int[] Coords(int rank) throws MPIException {
        return grid().getCoords(rank);
    }

    /** {@return this rank's partners in a shift along a dimension} Past an edge they are {@code PROC_NULL}. */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        mpi.ShiftParms shift = grid().shift(direction, disp);
        return new ShiftParms(Numbers.shownRank(shift.getRankSource()), Numbers.shownRank(shift.getRankDest()));
    }

    /** {@return the part of the grid through this rank that has only these dimensions} Every rank calls this. */
    public @Nullable Cartcomm Sub(boolean[] keepDims) throws MPIException {
        return bind(new Cartcomm(), grid().sub(keepDims));
    }

    /** {@return the rank that this process would have in such a grid, or {@code UNDEFINED}} */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return Numbers.shownRank(grid().map(dims, periods));
    }

    /** Replaces the zeros in {@code dims} with descending sizes, as close together as can be, for so many nodes in all. */
    public static void Dims_create(int nodes, int[] dims) throws MPIException {
        Job.requireJoined();
        mpi.CartComm.createDims(nodes, dims);
    }
}
