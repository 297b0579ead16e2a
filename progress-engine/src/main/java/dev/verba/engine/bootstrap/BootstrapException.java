package dev.verba.engine.bootstrap;

/** A rank cannot join its job, or has lost its launcher. The message is complete and meant for the user. */
public final class BootstrapException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BootstrapException(String message) {
        super(message);
    }

    public BootstrapException(String message, Throwable cause) {
        super(message, cause);
    }
}
