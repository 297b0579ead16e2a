package mpi;

/** A handle that is freed explicitly, or by {@code try}-with-resources. */
public interface Freeable extends AutoCloseable {
    /** Frees the handle, which then is null. Operations that use it still complete. */
    void free() throws MPIException;

    /** {@return whether there is nothing to free} */
    default boolean isNull() {
        return false;
    }

    /** Frees the handle, unless it is null. */
    @Override
    default void close() throws MPIException {
        if (!isNull()) {
            free();
        }
    }
}
