package dev.verba.engine.bootstrap;

/** Unwinds a rank that runs as a thread when its job is aborted. An error, so that programs do not catch it. */
public final class JobAbortedError extends Error {
    private static final long serialVersionUID = 1;

    private final int status;

    public JobAbortedError(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
