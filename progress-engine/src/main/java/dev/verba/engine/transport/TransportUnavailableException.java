package dev.verba.engine.transport;

/** A transport cannot be used, at all or for one peer. The message is one line: the cause and, if known, the remedy. */
public final class TransportUnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean absent;

    private TransportUnavailableException(String reason, boolean absent) {
        super(reason);
        this.absent = absent;
    }

    /** There is no such hardware or library here, or the user turned it off, so falling back is no news. */
    public static TransportUnavailableException absent(String reason) {
        return new TransportUnavailableException(reason, true);
    }

    /** It is there but does not work, so the user is told of the fallback. */
    public static TransportUnavailableException broken(String reason) {
        return new TransportUnavailableException(reason, false);
    }

    public boolean isAbsent() {
        return absent;
    }
}
