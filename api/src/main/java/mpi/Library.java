package mpi;

/**
 * The library, from {@link MPI#start} to the end of a {@code try} block. {@link MPI#run} shows an exception sooner.
 *
 * {@snippet :
 * try (Library library = MPI.start(args)) {
 *     Intracomm world = library.world();
 * }
 * }
 */
public final class Library implements AutoCloseable {
    Library() {}

    /** {@return {@link MPI#COMM_WORLD}} */
    public Intracomm world() {
        return MPI.COMM_WORLD;
    }

    /** Calls {@link MPI#Finalize}, unless the program has. */
    @Override
    public void close() throws MPIException {
        if (!MPI.isFinalized()) {
            MPI.Finalize();
        }
    }
}
