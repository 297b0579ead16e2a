package mpi;

/**
 * The library, from {@link MPI#start} to the end of a {@code try} block:
 *
 * {@snippet :
 * try (Library library = MPI.start(args)) {
 *     Intracomm world = library.world();
 * }
 * }
 */
public final class Library implements AutoCloseable {
    private final LocalRank rank = LocalRank.current();

    Library() {}

    /** {@return {@link MPI#COMM_WORLD}} */
    public Intracomm world() {
        return MPI.COMM_WORLD;
    }

    /**
     * Calls {@code MPI_Finalize}, unless the program has. If an exception is leaving the block it waits for nobody, and the
     * job is aborted instead: with that exception, if nothing catches it, and otherwise when the thread ends, or after
     * three seconds at most.
     */
    @Override
    public void close() throws MPIException {
        if (MPI.isFinalized()) {
            return;
        }
        if (Unwinding.isUnderWay()) {
            Unwinding.abortSoon(rank);
        } else {
            MPI.Finalize();
        }
    }
}
