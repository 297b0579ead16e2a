package mpi;

import dev.verba.datatype.DatatypeException;
import dev.verba.engine.file.FileException;
import dev.verba.engine.onesided.WindowException;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.serial.ObjectException;
import org.jspecify.annotations.Nullable;

/**
 * An error on its way to the error handler, which adds the rank and the call. Its message is whole sentences with the
 * values and the remedy.
 */
final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int errorClass;

    Mistake(int errorClass, String text) {
        this(errorClass, text, null);
    }

    Mistake(int errorClass, @Nullable String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
        this.errorClass = errorClass;
    }

    static Mistake of(Failure failure) {
        if (failure.cause() instanceof WindowException refusal) {
            return of(refusal);
        }
        if (failure.cause() instanceof FileException refusal) {
            return FileErrors.mistake(refusal);
        }
        int errorClass = switch (failure.kind()) {
            case TRUNCATED -> MPI.ERR_TRUNCATE;
            case FILE -> MPI.ERR_IO;
            case REFUSED -> MPI.ERR_RMA_RANGE;
            case TOO_SHORT -> MPI.ERR_COUNT;
            case BUFFER_CLOSED -> MPI.ERR_BUFFER;
            case REDUCTION_THREW -> MPI.ERR_OP;
        };
        return new Mistake(errorClass, failure.text(), failure.cause());
    }

    /** {@return what the call is to throw once the handler has returned} A user's function's own exception goes on as it is. */
    RuntimeException thrownAs(MPIException error) {
        if (errorClass == MPI.ERR_OP && getCause() instanceof Error thrown) {
            throw thrown;
        }
        return errorClass == MPI.ERR_OP && getCause() instanceof RuntimeException thrown ? thrown : error;
    }

    private static Mistake of(WindowException refusal) {
        int errorClass = switch (refusal.problem()) {
            case RANGE -> MPI.ERR_RMA_RANGE;
            case SYNC -> MPI.ERR_RMA_SYNC;
            case TRUNCATE -> MPI.ERR_TRUNCATE;
            case BUFFER -> MPI.ERR_BUFFER;
            case NO_MEMORY -> MPI.ERR_NO_MEM;
            case NOT_SHARED -> MPI.ERR_RMA_SHARED;
            case ATTACH -> MPI.ERR_RMA_ATTACH;
            case NOT_ATTACHED -> MPI.ERR_BASE;
            case FLAVOR -> MPI.ERR_RMA_FLAVOR;
        };
        return new Mistake(errorClass, refusal.getMessage(), null);
    }

    /** {@return the mistake that the exception stands for, or null if it is not the caller's} */
    static @Nullable Mistake behind(RuntimeException exception) {
        return switch (exception) {
            case Mistake mistake -> mistake;
            case DatatypeException refusal -> new Mistake(errorClass(refusal.problem()), refusal.getMessage(), null);
            case ObjectException refusal -> new Mistake(MPI.ERR_TYPE, refusal.getMessage(), refusal.getCause());
            case WindowException refusal -> of(refusal);
            case FileException refusal -> FileErrors.mistake(refusal);
            case EngineLock.ReentryException _ ->
                new Mistake(MPI.ERR_OTHER, "It was called from a callback, such as a reduction, that may not use MPI.");
            default -> null;
        };
    }

    private static int errorClass(DatatypeException.Problem problem) {
        return switch (problem) {
            case BUFFER -> MPI.ERR_BUFFER;
            case COUNT -> MPI.ERR_COUNT;
            case TYPE -> MPI.ERR_TYPE;
            case ARGUMENT -> MPI.ERR_ARG;
            case CONVERSION -> MPI.ERR_CONVERSION;
        };
    }

    /** {@return the argument, which must not be null} */
    static <T> T requireGiven(@Nullable T argument, int errorClass, String name) {
        if (argument == null) {
            throw new Mistake(errorClass, "The argument " + name + " is null. Pass a value.");
        }
        return argument;
    }
}
