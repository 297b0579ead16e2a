package dev.verba.mpj;

import dev.verba.engine.error.Mistake;
import mpi.Internals;
import org.jspecify.annotations.Nullable;

/** Makes the exceptions of this API, which say the rank and the call as the library's own do. */
final class Errors {
    private Errors() {}

    static RuntimeException of(int errorClass, String text) {
        return of(new Mistake(errorClass, text));
    }

    /** {@return an exception of this API for a mistake that the engine has found, and any other as it is} */
    static RuntimeException of(RuntimeException caught) {
        Mistake mistake = Mistake.behind(caught);
        RuntimeException raised = mistake == null ? caught : Internals.raise(mistake);
        return raised instanceof mpi.MPIException own ? translate(own) : raised;
    }

    static MPIException translate(mpi.MPIException own) {
        return new MPIException(own.getMessage(), own.getCause());
    }

    static <T> T given(@Nullable T value, String name) {
        if (value == null) {
            throw of(mpi.MPI.ERR_ARG, "The " + name + " is null. Pass one.");
        }
        return value;
    }
}
