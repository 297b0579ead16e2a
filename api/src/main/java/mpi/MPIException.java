package mpi;

import org.jspecify.annotations.Nullable;

/** An MPI call has failed. By default an error ends the job instead: see {@link MPI#ERRORS_RETURN}. */
public final class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int errorCode;
    private final int errorClass;

    /** Null unless it comes from an agreement. */
    @Nullable
    Integer flag;

    MPIException(int errorCode, int errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
        this.errorClass = errorClass;
    }

    /** An exception whose code and class are 0. */
    public MPIException(String message) {
        this(0, 0, message, null);
    }

    /** An exception whose code and class are 0. */
    public MPIException(Throwable cause) {
        this(0, 0, String.valueOf(cause), cause);
    }

    /** {@return the error code, which for the library's own errors equals the class} */
    public int getErrorCode() {
        return errorCode;
    }

    /** {@return one of the {@code MPI.ERR_} constants, or 0 for a call before Init or after Finalize} */
    public int getErrorClass() {
        return errorClass;
    }

    /**
     * {@return the flag on which the ranks have agreed in spite of a death}
     *
     * @throws IllegalStateException unless this is the {@link MPI#ERR_PROC_FAILED} of {@link Comm#agree}, or of a wait for one {@link Comm#iAgree}
     */
    public int getFlag() {
        if (flag == null) {
            throw new IllegalStateException("Only the ERR_PROC_FAILED of an agreement has a flag.", this);
        }
        return flag;
    }
}
