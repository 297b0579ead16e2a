package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that combine all ranks' data. See {@link CollectiveOperations}. */
public sealed interface ReduceOperations permits CollectiveOperations {
    /** Combines all ranks' send buffers, element by element, into the root's receive buffer. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        reduce(CallForm.BLOCKING, sendbuf, recvbuf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return reduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return reduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op, root);
    }

    /** Sets up {@link #reduce(Object, Object, int, Datatype, Op, int)} to be started many times. */
    @MpiCall("MPI_Reduce_init")
    default Prequest reduceInit(
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) reduce(CallForm.PERSISTENT, sendbuf, recvbuf, count, type, op, root);
    }

    /** Combines all ranks' buffers into the root's. The others' stay as they are. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        reduce(CallForm.BLOCKING, null, buf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, null, buf, count, type, op, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, null, buf, count, type, op, root);
    }

    /** Sets up {@link #reduce(Object, int, Datatype, Op, int)} to be started many times. */
    @MpiCall("MPI_Reduce_init")
    default Prequest reduceInit(@Nullable Object buf, int count, Datatype type, Op op, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduce(CallForm.PERSISTENT, null, buf, count, type, op, root);
    }

    /** Combines all ranks' send buffers, element by element, into every rank's receive buffer. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        allReduce(CallForm.BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return allReduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return allReduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Sets up {@link #allReduce(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) allReduce(CallForm.PERSISTENT, sendbuf, recvbuf, count, type, op);
    }

    /** Replaces every rank's buffer with the combination of them all. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        allReduce(CallForm.BLOCKING, null, buf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return allReduce(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return allReduce(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** Sets up {@link #allReduce(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) allReduce(CallForm.PERSISTENT, null, buf, count, type, op);
    }

    /**
     * Combines all ranks' send buffers and deals out the result in rank order, {@code recvcounts[i]} items to rank i.
     */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        reduceScatter(CallForm.BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Sets up {@link #reduceScatter(Object, Object, int[], Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_init")
    default Prequest reduceScatterInit(
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int[] recvcounts,
            Datatype type,
            Op op,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatter(CallForm.PERSISTENT, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Leaves this rank's share of the combined buffers at the start of its own. What follows is undefined. */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        reduceScatter(CallForm.BLOCKING, null, buf, counts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, null, buf, counts, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, null, buf, counts, type, op);
    }

    /** Sets up {@link #reduceScatter(Object, int[], Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_init")
    default Prequest reduceScatterInit(@Nullable Object buf, int[] counts, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatter(CallForm.PERSISTENT, null, buf, counts, type, op);
    }

    /** Combines all ranks' send buffers and deals out the result in rank order, {@code recvcount} items to each. */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcount, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Sets up {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_block_init")
    default Prequest reduceScatterBlockInit(
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype type,
            Op op,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, sendbuf, recvbuf, recvcount, type, op);
    }

    /**
     * Leaves this rank's {@code count} items of the combined buffers at the start of its own. What follows is
     * undefined.
     */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, null, buf, count, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** Sets up {@link #reduceScatterBlock(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_block_init")
    default Prequest reduceScatterBlockInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, null, buf, count, type, op);
    }

    private Request reduce(
            CallForm form,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.reduce(comm, sendbuf, recvbuf, count, type, op, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allReduce(
            CallForm form, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.allReduce(comm, sendbuf, recvbuf, count, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request reduceScatter(
            CallForm form, @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, PartialReductionCalls.reduceScatter(comm, sendbuf, recvbuf, recvcounts, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request reduceScatterBlock(
            CallForm form, @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, PartialReductionCalls.reduceScatterBlock(comm, sendbuf, recvbuf, recvcount, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
