package mpi.tool;

import mpi.Comm;
import mpi.Op;
import org.jspecify.annotations.Nullable;

/**
 * What one call communicates, as its arguments say before it runs. It is immutable, and stays valid after its handles
 * are freed.
 */
public interface Communication {
    /** The families of calls. */
    enum Kind {
        /** A send, a receive or both. */
        MESSAGE,
        /** A look for a message, whose pattern is in {@link #received}. */
        PROBE,
        /** A partitioned send or receive, which matches only its like. */
        PARTITIONED,
        /** A collective operation, or a call that all ranks make together, such as a split or a fence. */
        COLLECTIVE,
        /** An access to a window. */
        ONE_SIDED,
        /** A read or a write. */
        FILE
    }

    /** What the call gives back. */
    enum Form {
        /** No request. A put or a split file access may go on after it all the same. */
        BLOCKING,
        /** A request that is already active. */
        NON_BLOCKING,
        /** A request that communicates each time it is started. */
        PERSISTENT
    }

    /** {@return the call's family} */
    Kind kind();

    /** {@return what the call gives back} */
    Form form();

    /** {@return whether every rank of the communicator, window or file must make the call} */
    boolean isCollective();

    /** {@return the communicator, or null for a call on a window or a file} */
    @Nullable
    Comm comm();

    /**
     * {@return a number for the communicator, window or file} It is the same on all its ranks and never used again, but
     * disjoint communicators that one call made may share it. That of {@code MPI.COMM_WORLD} is 0.
     */
    long commId();

    /**
     * {@return the number in the job of a rank of the communicator, or of an intercommunicator's remote group} A
     * negative value such as {@code MPI.ANY_SOURCE} stays as it is. It is {@code MPI.UNDEFINED} for another job's rank,
     * and for none at all.
     *
     * @param rank such as a status's source, or the root
     */
    int worldRank(int rank);

    /** {@return what this rank sends, puts or writes} It is null if that is nothing, or if its arguments are wrong. */
    @Nullable
    Transfer sent();

    /** {@return what this rank has room to receive, get or read} It is null as {@link #sent} is. */
    @Nullable
    Transfer received();

    /** {@return the root as it was given, or {@code MPI.UNDEFINED} if the operation has none} */
    int root();

    /** {@return the reduction, or null if the operation has none} */
    @Nullable
    Op op();
}
