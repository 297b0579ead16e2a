package mpi;

/**
 * A program's own error handler. It runs on the thread whose call failed, and may call MPI.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface ErrorFunction<H> {
    /** If it returns, the call that failed throws the error. If it throws, the call throws that instead. */
    void handle(H handle, MPIException error);
}
