package dev.verba.mpj;

import org.jspecify.annotations.Nullable;

/** An MPI call has failed. Errors are always thrown, whatever the error handler. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPIException() {}

    public MPIException(String message) {
        super(message);
    }

    public MPIException(Throwable cause) {
        super(cause);
    }

    public MPIException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
