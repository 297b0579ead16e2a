package mpi;

/** A handle that is freed explicitly, or by {@code try}-with-resources. */
public interface Freeable extends AutoCloseable {
    /** Frees the handle, which then is null. Operations that use it still complete. */
    void free() throws MPIException;

    /** Frees the handle. */
    @Override
    default void close() throws MPIException {
        free();
    }
}
