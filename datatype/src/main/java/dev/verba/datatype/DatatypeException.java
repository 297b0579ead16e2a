package dev.verba.datatype;

/** A type or a buffer that cannot be used. The message has the values and the remedy; the caller adds rank and call. */
public final class DatatypeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Which argument is at fault. */
    public enum Problem {
        BUFFER,
        COUNT,
        TYPE,
        ARGUMENT,
        /** A value does not fit its external32 form. */
        CONVERSION
    }

    private final Problem problem;

    public DatatypeException(Problem problem, String message) {
        super(message);
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
