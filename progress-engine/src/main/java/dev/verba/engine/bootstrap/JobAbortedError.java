package dev.verba.engine.bootstrap;

/** Unwinds a rank that is a thread or a guest when its job is aborted. An error, so that programs do not catch it. */
public final class JobAbortedError extends Error {
    private static final long serialVersionUID = 1;

    public static final int NO_RANK = -1;

    private final int rank;
    private final int status;

    public JobAbortedError(int status, String message) {
        this(NO_RANK, status, message);
    }

    public JobAbortedError(int rank, int status, String message) {
        super(message);
        this.rank = rank;
        this.status = status;
    }

    /** {@return the rank that aborted the job, or -1 if it was ended from outside} */
    public int rank() {
        return rank;
    }

    public int status() {
        return status;
    }
}
