package mpi;

/**
 * A rank of {@link ThreadRanks} has failed. The cause is what it threw. Other ranks that failed on their own are among
 * the suppressed exceptions.
 */
public final class RankFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The rank that failed. */
    private final int rank;

    RankFailedException(int rank, int ranks, Throwable cause, String details) {
        super("rank " + rank + " of " + ranks + ": " + cause + details, cause);
        this.rank = rank;
        setStackTrace(cause.getStackTrace()); // Test reports point at the first line of the program in it.
    }

    /** {@return the rank that failed, in {@link MPI#COMM_WORLD}} */
    public int getRank() {
        return rank;
    }
}
