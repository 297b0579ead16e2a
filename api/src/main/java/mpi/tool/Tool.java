package mpi.tool;

import org.jspecify.annotations.Nullable;

/**
 * Sees a program's MPI calls. List the class in {@code META-INF/services/mpi.tool.Tool}, put it on the class path, and
 * name it in the parameter {@code mpi_tools}. Every rank of the job must be given the same tools.
 *
 * <p>Each rank has an instance of its own, so keep state in fields and not in statics: ranks may be threads of one JVM.
 * The constructor must do next to nothing, since tools that are not chosen are made too. Methods run on the program's
 * threads, at once if it has several. No tool sees the MPI calls that they make, nor the library's inner ones.
 */
public interface Tool {
    /** {@return the name by which users choose it, in any letter case} */
    String name();

    /**
     * Runs once, as the rank's first {@code Init} or {@code Session.init} is about to return. It may communicate. Tools
     * start in the order given. An exception ends the job.
     *
     * @param context what the library offers this tool, valid until {@link #finish} returns
     */
    default void start(ToolContext context) {}

    /**
     * Takes one call of the program. {@code Init} itself, and the few calls that are allowed before it or after
     * {@code Finalize}, come outside {@link #start} and {@link #finish}.
     *
     * @param call the call, as the tools before this one have passed it on
     * @return the call's result, usually that of {@link Call#proceed}; ignored if the method is void
     */
    default @Nullable Object intercept(Call call) {
        return call.proceed();
    }

    /**
     * Runs once each time that a request ends, if this tool saw the call that made it. That is inside the
     * {@link Call#proceed} of the wait, test or free, after the library has done its part, and also if that then throws.
     *
     * @param completion the request, its origin and its status
     */
    default void completed(Completion completion) {}

    /**
     * Runs inside the {@link Call#proceed} of a call whose error is about to end the job, unless a callback made that
     * call. It may communicate, and may end the job itself with a better explanation.
     */
    default void failing() {}

    /**
     * Runs once, when this rank's program has made its last call, before it waits for the others to get that far. It may
     * communicate, but the others may be anywhere in the program, and stalled until this rank goes on.
     */
    default void leaving() {}

    /**
     * Runs once, when all ranks are about to leave the job: in {@code Finalize}, or at the process's exit if sessions
     * outlast that. It may communicate, and must stop the tool's threads. Tools finish in reverse order. An exception
     * ends the job.
     */
    default void finish() {}

    /**
     * Runs at most once, on any thread, when a rank that has started ends without having finished: it aborts, meets a
     * fatal error, exits, or is told to end because another rank has failed. Other methods may be running. It must not
     * use MPI, and may have only a few tenths of a second. A rank that is killed outright gets no notice.
     */
    default void aborted() {}
}
