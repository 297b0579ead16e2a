package mpi;

import dev.verba.api.hook.MpiCall;
import org.jspecify.annotations.Nullable;

/**
 * The operations that all ranks of a communicator call together, in the same order. An overload with one buffer works
 * in place. A reduction gives the same bits on every rank, and on every run with the same number of ranks.
 */
public sealed interface CollectiveOperations permits Comm {
    /** Returns once every rank has called it. */
    @MpiCall("MPI_Barrier")
    default void barrier() throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.barrier(comm));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Copies the root's buffer into every other rank's. */
    @MpiCall("MPI_Bcast")
    default void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.broadcast(comm, buf, count, type, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Combines all ranks' send buffers, element by element, into the root's receive buffer. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.reduce(comm, sendbuf, recvbuf, count, type, op, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Combines all ranks' buffers into the root's. The others' stay as they are. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        reduce(null, buf, count, type, op, root);
    }

    /** Combines all ranks' send buffers, element by element, into every rank's receive buffer. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.allReduce(comm, sendbuf, recvbuf, count, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Replaces every rank's buffer with the combination of them all. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        allReduce(null, buf, count, type, op);
    }

    /** Gives every rank all ranks' send buffers, in rank order, with {@code recvcount} items from each. */
    @MpiCall("MPI_Allgather")
    default void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.allGather(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Fills the buffer with every rank's {@code count} items, which that rank has at item {@code rank * count}. */
    @MpiCall("MPI_Allgather")
    default void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.allGatherInPlace(comm, buf, count, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Sends block j of rank i's send buffer to block i of rank j's receive buffer. The counts are of one block. */
    @MpiCall("MPI_Alltoall")
    default void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.allToAll(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Swaps block j of rank i's buffer with block i of rank j's. The count is of one block. */
    @MpiCall("MPI_Alltoall")
    default void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(CollectiveCalls.allToAllInPlace(comm, buf, count, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
