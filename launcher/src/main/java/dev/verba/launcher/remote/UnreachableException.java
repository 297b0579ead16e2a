package dev.verba.launcher.remote;

/** No agent can be started on a host. The message is complete and meant for the user. */
public final class UnreachableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnreachableException(String message) {
        super(message);
    }
}
