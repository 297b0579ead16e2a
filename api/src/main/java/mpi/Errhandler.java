package mpi;

import dev.verba.engine.comm.Survivors;
import dev.verba.engine.error.InitialHandler;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.EngineLock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an error leads to: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT}, {@link MPI#ERRORS_RETURN}, or a
 * program's own function, from {@link Comm#createErrhandler}. It needs no freeing.
 */
public final class Errhandler implements AutoCloseable {
    static final Errhandler FATAL = new Errhandler(true, Object.class, null);
    static final Errhandler ABORT = new Errhandler(true, Object.class, null);
    static final Errhandler RETURN = new Errhandler(false, Object.class, null);

    private final boolean endsJob;
    private final Class<?> kind;
    private final @Nullable ErrorFunction<Object> function;

    private Errhandler(boolean endsJob, Class<?> kind, @Nullable ErrorFunction<Object> function) {
        this.endsJob = endsJob;
        this.kind = kind;
        this.function = function;
    }

    static Errhandler of(InitialHandler chosen) {
        return chosen == InitialHandler.RETURN ? RETURN : chosen == InitialHandler.ABORT ? ABORT : FATAL;
    }

    /** {@return a program's handler for one kind of handle} */
    static <H> Errhandler calling(Class<H> kind, ErrorFunction<H> function) {
        Mistake.requireGiven(function, MPI.ERR_ARG, "function");
        return new Errhandler(false, kind, (handle, error) -> function.handle(kind.cast(handle), error));
    }

    /** {@return the argument, which must be a handler that suits the handle} */
    static Errhandler suiting(Object handle, @Nullable Errhandler errhandler) {
        Errhandler given = Mistake.requireGiven(errhandler, MPI.ERR_ERRHANDLER, "errhandler");
        if (!given.kind.isInstance(handle)) {
            throw new Mistake(
                    MPI.ERR_ERRHANDLER,
                    "The error handler was made for a " + given.kind.getSimpleName() + ". Make one for this "
                            + handle.getClass().getSimpleName() + ".");
        }
        return given;
    }

    /** {@return this handler for a communicator that is part of another handle, which a program's function is given} */
    Errhandler onBehalfOf(Object owner) {
        ErrorFunction<Object> own = function;
        return own == null ? this : new Errhandler(false, Object.class, (_, error) -> own.handle(owner, error));
    }

    /** Does nothing: the garbage collector does the work of {@code MPI_Errhandler_free}. */
    @Override
    public void close() {}

    boolean endsJob() {
        return endsJob;
    }

    /**
     * Handles what a call has caught, outside the engine's lock.
     *
     * @param handle what a program's function is given; only a predefined handler can do without
     * @return what the call is to throw: an {@link MPIException} for a mistake, and anything else as it is
     */
    RuntimeException raise(LocalRank rank, @Nullable Object handle, Throwable thrown) {
        RuntimeException caught = rank.unlessError(thrown);
        Mistake mistake = Mistake.behind(caught);
        if (mistake == null) {
            return caught;
        }
        // Within a callback the engine is still locked. The call that ran the callback reports its failure.
        return mistake.thrownAs(handle(rank, handle, mistake, !(caught instanceof EngineLock.ReentryException)));
    }

    /** Acts on a code that the program itself reports. */
    void call(LocalRank rank, Object handle, int errorCode) {
        String meaning =
                rank.errorCodes.isAdded(errorCode) ? " " + rank.errorCodes.stringOf(errorCode, ErrorNames::of) : "";
        String text = "The program reported the error code " + errorCode + "." + meaning;
        var _ = handle(rank, handle, new Mistake(errorCode, text.strip()), true);
    }

    private MPIException handle(LocalRank rank, @Nullable Object handle, Mistake mistake, boolean mayCallProgram) {
        String name = ErrorNames.of(mistake.errorClass);
        String call = CallSite.methodName();
        MPIException error = new MPIException(
                mistake.errorClass,
                rank.errorCodes.isAdded(mistake.errorClass)
                        ? rank.errorCodes.classOf(mistake.errorClass)
                        : mistake.errorClass,
                name + ": rank " + rank.worldRank() + ", in " + call + ": " + mistake.getMessage(),
                mistake.getCause());
        error.flag = mistake instanceof Survivors.Dissent dissent ? dissent.flag : null;
        if (endsJob) {
            rank.slot.tellToolsOfFatalError();
            rank.abortFromCall(mistake.errorClass, name + " in " + call + ": " + mistake.getMessage(), error);
        }
        if (function != null && mayCallProgram) {
            function.handle(Objects.requireNonNull(handle), error);
        }
        return error;
    }
}
