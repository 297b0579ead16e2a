package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Survivors;
import dev.verba.engine.error.Mistake;

/**
 * How a communicator's members go on when some have died: user-level failure mitigation (ULFM). A job outlives a rank only
 * under {@code mpiexec --with-ft ulfm}, and errors must be set to return. See also {@link Comm#shrink}.
 */
public sealed interface FailureOperations permits Comm {
    /**
     * Ends the use of this communicator on every member, of which only one need call this. Their pending and later calls
     * that need another rank fail with {@link MPI#ERR_REVOKED}, except for agree and shrink. A duplicate is untouched.
     */
    @MpiCall("MPI_Comm_revoke")
    default void revoke() throws MPIException {
        ((Comm) this).state().runLocked(comm -> survivors(comm).revoke());
    }

    /** {@return whether this rank has revoked it, or has heard that another has} */
    @MpiCall("MPI_Comm_is_revoked")
    default boolean isRevoked() throws MPIException {
        return ((Comm) this).state().locked(comm -> survivors(comm).isRevoked());
    }

    /**
     * {@return the members, of both groups of an intercommunicator, that this rank knows to be dead} They are in the order
     * in which it has learnt of them, so an earlier answer is the beginning of a later one.
     */
    @MpiCall("MPI_Comm_get_failed")
    default Group getFailed() throws MPIException {
        return ((Comm) this)
                .state()
                .locked(comm ->
                        new Group(survivors(comm).failed(), comm.rank.worldRank(), comm.communicator.sessionRoom()));
    }

    /**
     * Acknowledges the first {@code count} of {@link #getFailed}, on this rank and this communicator. They then no longer fail
     * a receive from {@link MPI#ANY_SOURCE}, or an {@link #agree}.
     *
     * @return how many are acknowledged now, which may be more or fewer; so 0 only asks
     */
    @MpiCall("MPI_Comm_ack_failed")
    default int ackFailed(int count) throws MPIException {
        return ((Comm) this).state().locked(comm -> survivors(comm).acknowledge(count));
    }

    /** Acknowledges all of {@link #getFailed}. Returns how many they are. */
    @MpiCall("MPI_Comm_ack_failed")
    default int ackFailed() throws MPIException {
        return ackFailed(Integer.MAX_VALUE);
    }

    /**
     * {@return the bitwise AND of the members' flags, or on an intercommunicator of the remote group's} Every living member
     * calls it, even once the communicator is revoked, and all get the same flag and the same outcome.
     *
     * @throws MPIException of the class {@link MPI#ERR_PROC_FAILED} if a member has died whom some survivor had not
     *     acknowledged. Its {@link MPIException#getFlag} is the agreed flag, and {@link #getFailed} then has all who gave none.
     */
    @MpiCall("MPI_Comm_agree")
    @Communicates
    default int agree(int flag) throws MPIException {
        int[] agreed = new int[1];
        ((Comm) this).state().runLocked(comm -> comm.run(survivors(comm).agree(flag, result -> agreed[0] = result)));
        return agreed[0];
    }

    /** Starts {@link #agree} on {@code flag[0]}. Once its request has completed, well or not, the agreed flag is there. */
    @MpiCall("MPI_Comm_iagree")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    default Request iAgree(int[] flag) throws MPIException {
        return ((Comm) this).state().locked(comm -> {
            if (Mistake.requireGiven(flag, MPI.ERR_ARG, "flag").length == 0) {
                throw new Mistake(MPI.ERR_ARG, "The array is empty. Put the flag in its first element.");
            }
            return comm.start(survivors(comm).agree(flag[0], result -> flag[0] = result));
        });
    }

    private static Survivors survivors(CommState comm) {
        return comm.communicator.survivors();
    }
}
