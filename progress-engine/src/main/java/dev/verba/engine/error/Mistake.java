package dev.verba.engine.error;

import dev.verba.datatype.DatatypeException;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.Failure;
import org.jspecify.annotations.Nullable;

/**
 * An error on its way to the error handler, which adds the rank and the call. Its message is whole sentences with the
 * values and the remedy.
 */
public class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** An {@link ErrorClass}, or any other that the API or the program has. */
    public final int errorClass;

    public Mistake(int errorClass, String text) {
        this(errorClass, text, null);
    }

    public Mistake(int errorClass, @Nullable String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
        this.errorClass = errorClass;
    }

    public static Mistake of(Failure failure) {
        if (failure.kind() != Failure.Kind.REDUCTION_THREW && failure.cause() instanceof Mistake refusal) {
            return refusal;
        }
        int errorClass = switch (failure.kind()) {
            case TRUNCATED -> ErrorClass.TRUNCATE;
            case FILE -> ErrorClass.IO;
            case REFUSED -> ErrorClass.RMA_RANGE;
            case TOO_SHORT -> ErrorClass.COUNT;
            case BUFFER_CLOSED -> ErrorClass.BUFFER;
            case REDUCTION_THREW -> ErrorClass.OP;
            case PROC_FAILED -> ErrorClass.PROC_FAILED;
            case REVOKED -> ErrorClass.REVOKED;
        };
        return new Mistake(errorClass, failure.text(), failure.cause());
    }

    /** {@return what the call is to throw once the handler has returned} A user's function's own exception goes on as it is. */
    public RuntimeException thrownAs(RuntimeException error) {
        if (errorClass == ErrorClass.OP && getCause() instanceof Error thrown) {
            throw thrown;
        }
        return errorClass == ErrorClass.OP && getCause() instanceof RuntimeException thrown ? thrown : error;
    }

    /** {@return whatever went wrong on this rank, in the form in which the caller and the other ranks hear of it} */
    public static Mistake from(Throwable thrown) {
        Mistake known = thrown instanceof RuntimeException exception ? behind(exception) : null;
        return known != null ? known : new Mistake(ErrorClass.OTHER, "The call met " + thrown + ".", thrown);
    }

    /** {@return the same mistake, with more words in front} */
    public Mistake prefixed(String words) {
        return new Mistake(errorClass, words + text(), getCause());
    }

    public String text() {
        return String.valueOf(getMessage());
    }

    /** {@return the mistake that the exception stands for, or null if it is not the caller's} */
    public static @Nullable Mistake behind(RuntimeException exception) {
        return switch (exception) {
            case Mistake mistake -> mistake;
            case DatatypeException refusal -> new Mistake(errorClass(refusal.problem()), refusal.getMessage(), null);
            case EngineLock.ReentryException _ ->
                new Mistake(
                        ErrorClass.OTHER, "It was called from a callback, such as a reduction, that may not use MPI.");
            default -> null;
        };
    }

    private static int errorClass(DatatypeException.Problem problem) {
        return switch (problem) {
            case BUFFER -> ErrorClass.BUFFER;
            case COUNT -> ErrorClass.COUNT;
            case TYPE -> ErrorClass.TYPE;
            case ARGUMENT -> ErrorClass.ARG;
            case CONVERSION -> ErrorClass.CONVERSION;
        };
    }

    /** {@return the argument, which must not be null} */
    public static <T> T requireGiven(@Nullable T argument, int errorClass, String name) {
        if (argument == null) {
            throw new Mistake(errorClass, "The argument " + name + " is null. Pass a value.");
        }
        return argument;
    }
}
