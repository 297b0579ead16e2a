package dev.verba.engine.transport.select;

/** No allowed transport can serve the job. The message is complete and meant for the user. */
public final class NoTransportException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoTransportException(String message) {
        super(message);
    }
}
