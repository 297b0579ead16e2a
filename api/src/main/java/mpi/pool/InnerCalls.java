package mpi.pool;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.ThreadState;
import java.util.function.Supplier;
import mpi.MPI;
import mpi.MPIException;

/** Makes the MPI calls of this package. Tools learn a name for them, since the program has not made them itself. */
final class InnerCalls {
    private InnerCalls() {}

    static <T> T get(String name, Supplier<T> calls) {
        if (!Hook.isEnclosing()) {
            return calls.get();
        }
        ThreadState.current().enclose(name);
        try {
            return calls.get();
        } finally {
            ThreadState.current().enclose(null);
        }
    }

    static void run(String name, Runnable calls) {
        get(name, () -> {
            calls.run();
            return name;
        });
    }

    /** Makes a call that has nothing left to do if its peer has died. */
    static void despiteDeaths(Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (e.getErrorClass() != MPI.ERR_PROC_FAILED) {
                throw e;
            }
        }
    }
}
