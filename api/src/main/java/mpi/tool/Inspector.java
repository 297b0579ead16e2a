package mpi.tool;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import mpi.Comm;
import mpi.Datatype;
import mpi.Info;
import org.jspecify.annotations.Nullable;

/** Looks behind one rank's handles. No question reports an error or waits, and any thread may ask. */
public interface Inspector {
    /**
     * {@return a datatype's signature, or null if it is not valid}
     *
     * @param type committed or not
     */
    @Nullable
    TypeSignature signatureOf(Datatype type);

    /**
     * {@return the memory of a transfer whose blocks lie side by side, or null if the library would refuse it}
     *
     * @param transfer not one with displacements, which would be ignored
     */
    @Nullable
    Footprint footprintOf(Transfer transfer);

    /**
     * {@return the ranks of a communicator, window or file, or null if it is none that is valid}
     *
     * @param handle also what the call that makes one returns
     */
    @Nullable
    Members membersOf(@Nullable Object handle);

    /**
     * {@return this rank's neighbours, in the order of their blocks, or null if there is no topology}
     *
     * @param comm whose ranks name them
     * @param destinations false for the sources
     */
    int @Nullable [] neighboursOf(Comm comm, boolean destinations);

    /**
     * {@return an object that is the same for a handle and for the result of the call that made it} The two differ where
     * the program called a constructor.
     *
     * @param handle one that has not been freed
     */
    Object identityOf(Object handle);

    /**
     * {@return whether any call has looked for that key in an {@code Info}}
     *
     * @param info one that has been passed to a call
     * @param key one of its keys
     */
    boolean isUnderstood(Info info, String key);

    /**
     * {@return the {@linkplain Call#originOf origins} of the requests whose futures have not finished} It is null if this
     * tool did not see one of them. Alone of these questions, it may not be asked where {@link #mayCommunicate} is false.
     */
    @Nullable
    Set<Call> originsOfFutures();

    /** {@return false if this thread is in a callback, such as a reduction, that may not communicate} */
    boolean mayCommunicate();

    /**
     * Makes a rank's {@code MPI_Finalize}, {@code MPI_Win_free} and {@code MPI_File_close} return without the other ranks,
     * from now on. Call it a moment before ending a job for a deadlock: they may be holding up the exception that caused it.
     * It may not be called where {@link #mayCommunicate} is false.
     *
     * @param worldRank in {@code COMM_WORLD}
     */
    void releaseCloses(int worldRank);

    /** {@return whether this rank's closes have been {@linkplain #releaseCloses released}} A tool should not hold them then. */
    boolean areClosesReleased();

    /** {@return the group of this rank's threads if ranks are threads of one JVM, and otherwise null} */
    @Nullable
    ThreadGroup threadGroup();

    /**
     * {@return nothing if one of this rank's threads could run without being woken, and otherwise a number that changes when any
     * of them has run} In doubt it is nothing.
     *
     * @param except those that need no look, such as the threads that are in MPI calls
     * @param daemonsToo false to pass over daemon threads, but for those of the JDK's pools
     */
    OptionalLong idleStamp(Set<Thread> except, boolean daemonsToo);

    /**
     * The processes of a communicator, by their numbers in the job. Those of another job are {@code MPI.UNDEFINED}.
     *
     * @param id its {@link Communication#commId}
     * @param local its group, in the order of their ranks
     * @param remote an intercommunicator's other group, and otherwise empty
     */
    record Members(long id, List<Integer> local, List<Integer> remote) {}
}
