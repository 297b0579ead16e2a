package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Condition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A communicator: a group of ranks with a space of messages of its own. Its operations are in the interfaces. */
public non-sealed class Comm
        implements Freeable,
                PointToPointOperations,
                NonBlockingMessageOperations,
                PersistentMessageOperations,
                CollectiveOperations,
                PackOperations {
    enum Predefined {
        WORLD,
        SELF
    }

    private final @Nullable Predefined predefined;

    /** Null for the null communicator, and for a predefined one that has to ask the calling thread for its rank. */
    private @Nullable CommState state;

    Comm(Predefined predefined) {
        this.predefined = predefined;
    }

    final void bind(CommState newState) {
        state = newState;
    }

    /** {@return what stands behind this handle} A handle that is null is reported here. */
    final CommState state() {
        CommState bound = state;
        return bound != null ? bound : unboundState();
    }

    /** {@return what stands behind a communicator that is an argument} */
    static CommState stateOf(@Nullable Comm comm) {
        if (comm == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_COMM, "The communicator is null. Pass one."));
        }
        return comm.state();
    }

    private CommState unboundState() {
        LocalRank rank = LocalRank.current();
        if (predefined == null) {
            throw rank.raise(new Mistake(
                    MPI.ERR_COMM,
                    "The communicator is null: it was freed, or this rank is not in it. Check isNull()."));
        }
        return predefined == Predefined.WORLD ? rank.world : rank.self;
    }

    /** {@return the state, for a call that does not enter the engine} */
    final CommState runningState() {
        CommState comm = state();
        comm.rank.requireRunning();
        return comm;
    }

    /** {@return the number of ranks} */
    @MpiCall("MPI_Comm_size")
    public final int getSize() throws MPIException {
        return runningState().communicator.size();
    }

    /** {@return this process's rank, from 0 to one less than the size} */
    @MpiCall("MPI_Comm_rank")
    public final int getRank() throws MPIException {
        return runningState().communicator.rank();
    }

    /**
     * {@return what carries messages to that rank: {@code self}, {@code shm}, {@code rdma} or {@code tcp}} It makes the
     * link if there is none yet, for which the other rank need make no call. Not part of the standard.
     */
    public final String getTransport(int rank) throws MPIException {
        CommState comm = state();
        try (var _ = comm.rank.enter()) {
            int peer = comm.peer(rank, "rank", "");
            Condition linked = () -> comm.rank.messenger.link(peer) != null;
            comm.rank.progress.await(linked);
            return Objects.requireNonNull(comm.rank.messenger.link(peer)).transportName();
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Ends every rank of the job, whose exit status is then the error code. */
    @MpiCall("MPI_Abort")
    public final void abort(int errorcode) throws MPIException {
        runningState().rank.abort(errorcode, "called abort with the error code " + errorcode + ".", new Throwable());
    }

    /** Says what errors in this communicator's calls lead to. At first they end the job. */
    @MpiCall("MPI_Comm_set_errhandler")
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        CommState comm = runningState();
        try {
            comm.errhandler = Mistake.requireGiven(errhandler, MPI.ERR_ARG, "errhandler");
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return this communicator's error handler} */
    @MpiCall("MPI_Comm_get_errhandler")
    public final Errhandler getErrhandler() throws MPIException {
        return runningState().errhandler;
    }

    /** Combines two of this rank's buffers, element by element, with the first on the left and the result in the second. */
    @MpiCall("MPI_Reduce_local")
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            LocalReduction.run(inBuf, inOutBuf, count, type, op);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    /** {@return whether this is no communicator} */
    public final boolean isNull() {
        return predefined == null && state == null;
    }

    @Override
    @MpiCall("MPI_Comm_free")
    public final void free() throws MPIException {
        CommState comm = runningState();
        if (predefined != null) {
            throw comm.raise(new Mistake(
                    MPI.ERR_COMM, "MPI.COMM_" + predefined + " cannot be freed. It lasts until MPI.Finalize."));
        }
        state = null;
    }
}
