package dev.verba.engine.onesided;

/** A one-sided call that cannot be done. The message has the values and the remedy; the caller adds rank and call. */
public final class WindowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Problem {
        /** The access reaches outside the window. */
        RANGE,
        /** The call does not suit the epoch. */
        SYNC,
        /** The data is longer than what is to take it. */
        TRUNCATE,
        /** Memory was freed while it was in use. */
        BUFFER,
        NO_MEMORY,
        NOT_SHARED,
        ATTACH,
        NOT_ATTACHED,
        /** The call is for another kind of window. */
        FLAVOR
    }

    private final Problem problem;

    WindowException(Problem problem, String message) {
        super(message, null, false, false);
        this.problem = problem;
    }

    static WindowException outOfSync(String message) {
        return new WindowException(Problem.SYNC, message);
    }

    static WindowException freedMeanwhile() {
        return outOfSync("Another thread has freed the window. Free it after its last use.");
    }

    public Problem problem() {
        return problem;
    }
}
