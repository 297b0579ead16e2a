package mpi.tool;

import java.nio.file.Path;
import mpi.Intracomm;

/** What the library offers one tool on one rank. Any thread may use it. */
public interface ToolContext {
    /** {@return this rank's number in its job} */
    int rank();

    /** {@return the number of ranks in the job} */
    int size();

    /**
     * {@return all the job's ranks, in a communicator that is this tool's alone} Its errors are thrown. It also exists
     * where the program has only sessions, and so no {@code MPI.COMM_WORLD}.
     */
    Intracomm world();

    /** {@return what tells of signatures, memory and members behind this rank's handles} */
    Inspector inspector();

    /**
     * {@return the absolute folder for the tool's files, from {@code mpi_tools_dir}} It is made if it is missing. Ranks
     * on different hosts need not see the same one.
     *
     * @throws java.io.UncheckedIOException if it cannot be made
     */
    Path folder();

    /**
     * {@return a daemon thread of this rank, already started, whose MPI calls no tool sees} It may use MPI whatever the
     * program's thread level. It must have left MPI by the time that {@link Tool#finish} returns.
     *
     * @param name the thread's name
     * @param task what it runs
     */
    Thread startThread(String name, Runnable task);

    /**
     * Ends every rank of the job, and does not return.
     *
     * @param status the job's exit status
     * @param message printed once on standard error, as it is
     */
    void abort(int status, String message);
}
