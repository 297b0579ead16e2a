package mpi.tool;

import java.util.function.BooleanSupplier;

/**
 * Follows what one call starts, through the library; see {@link Call#proceed(Escort)}. That is a message in any mode or
 * form, the pairing of two partitioned requests, or a collective operation that is not blocking. A persistent request
 * keeps its escort for every start.
 *
 * <p>The methods run inside the library, on any thread. They must be quick, throw nothing and make no MPI call.
 */
public interface Escort {
    /** A send is starting. Returns a number that its message carries to {@link #matched}. Other messages carry 0. */
    default int label() {
        return 0;
    }

    /**
     * {@return whether the operation is to wait, although it could go ahead} A short send then waits for its receive,
     * and a collective does not begin. It may be asked more than once for a send.
     *
     * @param release lets it go ahead, and tells whether it was still waiting; to be called at most once, from outside
     *     the library
     */
    default boolean holds(BooleanSupplier release) {
        return false;
    }

    /**
     * A receive has matched a message, whose data may be yet to come.
     *
     * @param worldSource the sender's number in the job, or {@code MPI.UNDEFINED} if it is of another job
     * @param label what the sender's escort gave
     */
    default void matched(int worldSource, int label) {}

    /** The send or the receive has been cancelled. */
    default void withdrawn() {}
}
