package dev.verba.launcher.hosts;

/** The hosts, as the user gave them, cannot take the job. The message is complete and meant for the user. */
public final class HostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public HostException(String message) {
        super(message);
    }
}
