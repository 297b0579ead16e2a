package dev.verba.launcher.options;

/** The command line is wrong. The message is complete and meant for the user. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
