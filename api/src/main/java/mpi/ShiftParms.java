package mpi;

/** This rank's partners in a shift along a grid. Past an edge they are {@link MPI#PROC_NULL}. */
public final class ShiftParms {
    private final int rankSource;
    private final int rankDest;

    ShiftParms(int rankSource, int rankDest) {
        this.rankSource = rankSource;
        this.rankDest = rankDest;
    }

    /** {@return the rank to receive from} */
    public int getRankSource() {
        return rankSource;
    }

    /** {@return the rank to send to} */
    public int getRankDest() {
        return rankDest;
    }
}
