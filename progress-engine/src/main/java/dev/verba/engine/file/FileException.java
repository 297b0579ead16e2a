package dev.verba.engine.file;

import org.jspecify.annotations.Nullable;

/** Why a call on a file fails. The message is whole sentences with the values and the remedy. */
public final class FileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Named after the standard's error classes. */
    public enum Problem {
        ACCESS,
        AMODE,
        ARG,
        BAD_FILE,
        BUFFER,
        CONVERSION,
        COUNT,
        FILE_EXISTS,
        FILE_IN_USE,
        IO,
        NO_MEM,
        NO_SPACE,
        NO_SUCH_FILE,
        NOT_SAME,
        OTHER,
        QUOTA,
        READ_ONLY,
        REQUEST,
        TYPE,
        UNSUPPORTED_DATAREP,
        UNSUPPORTED_OPERATION
    }

    private final Problem problem;

    public FileException(Problem problem, String text) {
        this(problem, text, null);
    }

    FileException(Problem problem, String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
        this.problem = problem;
    }

    /** {@return whatever went wrong on this rank, in the form in which the caller and the other ranks hear of it} */
    public static FileException of(Throwable thrown) {
        return switch (thrown) {
            case FileException known -> known;
            case OutOfMemoryError _ ->
                new FileException(
                        Problem.NO_MEM,
                        "The call met " + thrown + ". Give the rank more memory, or lower cb_buffer_size.",
                        thrown);
            default -> new FileException(Problem.OTHER, "The call met " + thrown + ".", thrown);
        };
    }

    public Problem problem() {
        return problem;
    }

    public String text() {
        return String.valueOf(getMessage());
    }
}
