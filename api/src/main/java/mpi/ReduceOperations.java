package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.valueType;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that combine all ranks' data. See {@link CollectiveOperations}. */
public sealed interface ReduceOperations permits CollectiveOperations {
    /** Combines all ranks' send buffers, element by element, into the root's receive buffer. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        reduce(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return reduce(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op, root);
    }

    /** The same as {@link #iReduce(Object, Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return reduce(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op, root);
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
        return (Prequest) reduce(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, count, type, op, root);
    }

    /** Combines all ranks' buffers into the root's. The others' stay as they are. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        reduce(CallForm.BLOCKING, null, 0, buf, 0, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op, root);
    }

    /** The same as {@link #iReduce(Object, int, Datatype, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op, root);
    }

    /** Sets up {@link #reduce(Object, int, Datatype, Op, int)} to be started many times. */
    @MpiCall("MPI_Reduce_init")
    default Prequest reduceInit(@Nullable Object buf, int count, Datatype type, Op op, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduce(CallForm.PERSISTENT, null, 0, buf, 0, count, type, op, root);
    }

    /** Combines all ranks' send buffers, element by element, into every rank's receive buffer. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        allReduceItems(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return allReduceItems(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** The same as {@link #iAllReduce(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return allReduceItems(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Sets up {@link #allReduce(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) allReduceItems(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Replaces every rank's buffer with the combination of them all. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        allReduceItems(CallForm.BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return allReduceItems(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** The same as {@link #iAllReduce(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return allReduceItems(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Sets up {@link #allReduce(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) allReduceItems(CallForm.PERSISTENT, null, 0, buf, 0, count, type, op);
    }

    /**
     * Combines all ranks' send buffers and deals out the result in rank order, {@code recvcounts[i]} items to rank i.
     */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        reduceScatter(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, Rows.widen(recvcounts), type, op);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, Rows.widen(recvcounts), type, op);
    }

    /** The same as {@link #iReduceScatter(Object, Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, Rows.widen(recvcounts), type, op);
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
        return (Prequest) reduceScatter(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, Rows.widen(recvcounts), type, op);
    }

    /** Leaves this rank's share of the combined buffers at the start of its own. What follows is undefined. */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        reduceScatter(CallForm.BLOCKING, null, 0, buf, 0, Rows.widen(counts), type, op);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, null, 0, buf, 0, Rows.widen(counts), type, op);
    }

    /** The same as {@link #iReduceScatter(Object, int[], Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, null, 0, buf, 0, Rows.widen(counts), type, op);
    }

    /** Sets up {@link #reduceScatter(Object, int[], Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_init")
    default Prequest reduceScatterInit(@Nullable Object buf, int[] counts, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatter(CallForm.PERSISTENT, null, 0, buf, 0, Rows.widen(counts), type, op);
    }

    /** Combines all ranks' send buffers and deals out the result in rank order, {@code recvcount} items to each. */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, recvcount, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, recvcount, type, op);
    }

    /** The same as {@link #iReduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, recvcount, type, op);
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
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, recvcount, type, op);
    }

    /**
     * Leaves this rank's {@code count} items of the combined buffers at the start of its own. What follows is
     * undefined.
     */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** The same as {@link #iReduceScatterBlock(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Sets up {@link #reduceScatterBlock(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_block_init")
    default Prequest reduceScatterBlockInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, null, 0, buf, 0, count, type, op);
    }

    /** Combines all ranks' send spans, item by item, into the root's receive span, which is as long. */
    @MpiCall("MPI_Reduce")
    default void reduce(@Nullable Span sendbuf, @Nullable Span recvbuf, Op op, int root) throws MPIException {
        reduce(CallForm.BLOCKING, sendbuf, recvbuf, op, root);
    }

    /** Starts {@link #reduce(Span, Span, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(@Nullable Span sendbuf, @Nullable Span recvbuf, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, op, root);
    }

    /** Sets up {@link #reduce(Span, Span, Op, int)} to be started many times. */
    @MpiCall("MPI_Reduce_init")
    default Prequest reduceInit(@Nullable Span sendbuf, @Nullable Span recvbuf, Op op, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduce(CallForm.PERSISTENT, sendbuf, recvbuf, op, root);
    }

    /** Combines all ranks' spans into the root's. The others' stay as they are. */
    @MpiCall("MPI_Reduce")
    default void reduce(Span buf, Op op, int root) throws MPIException {
        reduce(CallForm.BLOCKING, buf, op, root);
    }

    /** Starts {@link #reduce(Span, Op, int)}. */
    @MpiCall("MPI_Ireduce")
    default Request iReduce(Span buf, Op op, int root) throws MPIException {
        return reduce(CallForm.NON_BLOCKING, buf, op, root);
    }

    /** Sets up {@link #reduce(Span, Op, int)} to be started many times. */
    @MpiCall("MPI_Reduce_init")
    default Prequest reduceInit(Span buf, Op op, int root, @Nullable Info info) throws MPIException {
        return (Prequest) reduce(CallForm.PERSISTENT, buf, op, root);
    }

    /** Combines all ranks' send spans, item by item, into every rank's receive span, which is as long. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        allReduce(CallForm.BLOCKING, sendbuf, recvbuf, op);
    }

    /** Starts {@link #allReduce(Span, Span, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        return allReduce(CallForm.NON_BLOCKING, sendbuf, recvbuf, op);
    }

    /** Sets up {@link #allReduce(Span, Span, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(Span sendbuf, Span recvbuf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) allReduce(CallForm.PERSISTENT, sendbuf, recvbuf, op);
    }

    /** Replaces every rank's span with the combination of them all. */
    @MpiCall("MPI_Allreduce")
    default void allReduce(Span buf, Op op) throws MPIException {
        allReduceItems(CallForm.BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Starts {@link #allReduce(Span, Op)}. */
    @MpiCall("MPI_Iallreduce")
    default Request iAllReduce(Span buf, Op op) throws MPIException {
        return allReduceItems(CallForm.NON_BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Sets up {@link #allReduce(Span, Op)} to be started many times. */
    @MpiCall("MPI_Allreduce_init")
    default Prequest allReduceInit(Span buf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest)
                allReduceItems(CallForm.PERSISTENT, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Combines all ranks' send spans and deals out the result in rank order, {@code recvcounts[i]} items to rank i. */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(Span sendbuf, Span recvbuf, long[] recvcounts, Op op) throws MPIException {
        reduceScatter(CallForm.BLOCKING, sendbuf, recvbuf, recvcounts, op);
    }

    /** Starts {@link #reduceScatter(Span, Span, long[], Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(Span sendbuf, Span recvbuf, long[] recvcounts, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, op);
    }

    /** Sets up {@link #reduceScatter(Span, Span, long[], Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_init")
    default Prequest reduceScatterInit(Span sendbuf, Span recvbuf, long[] recvcounts, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatter(CallForm.PERSISTENT, sendbuf, recvbuf, recvcounts, op);
    }

    /**
     * Leaves rank i's {@code counts[i]} items of the combined spans at the start of its own. What follows is undefined.
     */
    @MpiCall("MPI_Reduce_scatter")
    default void reduceScatter(Span buf, long[] counts, Op op) throws MPIException {
        reduceScatter(CallForm.BLOCKING, buf, counts, op);
    }

    /** Starts {@link #reduceScatter(Span, long[], Op)}. */
    @MpiCall("MPI_Ireduce_scatter")
    default Request iReduceScatter(Span buf, long[] counts, Op op) throws MPIException {
        return reduceScatter(CallForm.NON_BLOCKING, buf, counts, op);
    }

    /** Sets up {@link #reduceScatter(Span, long[], Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_init")
    default Prequest reduceScatterInit(Span buf, long[] counts, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) reduceScatter(CallForm.PERSISTENT, buf, counts, op);
    }

    /** Combines all ranks' send spans and deals out the result in rank order, in equal blocks. */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, sendbuf, recvbuf, op);
    }

    /** Starts {@link #reduceScatterBlock(Span, Span, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, sendbuf, recvbuf, op);
    }

    /** Sets up {@link #reduceScatterBlock(Span, Span, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_block_init")
    default Prequest reduceScatterBlockInit(Span sendbuf, Span recvbuf, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, sendbuf, recvbuf, op);
    }

    /** Leaves this rank's equal block of the combined spans at the start of its own. What follows is undefined. */
    @MpiCall("MPI_Reduce_scatter_block")
    default void reduceScatterBlock(Span buf, Op op) throws MPIException {
        reduceScatterBlock(CallForm.BLOCKING, buf, op);
    }

    /** Starts {@link #reduceScatterBlock(Span, Op)}. */
    @MpiCall("MPI_Ireduce_scatter_block")
    default Request iReduceScatterBlock(Span buf, Op op) throws MPIException {
        return reduceScatterBlock(CallForm.NON_BLOCKING, buf, op);
    }

    /** Sets up {@link #reduceScatterBlock(Span, Op)} to be started many times. */
    @MpiCall("MPI_Reduce_scatter_block_init")
    default Prequest reduceScatterBlockInit(Span buf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) reduceScatterBlock(CallForm.PERSISTENT, buf, op);
    }

    private Request reduce(CallForm form, @Nullable Span sendbuf, @Nullable Span recvbuf, Op op, int root) {
        return reduce(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.operandCount((Comm) this, sendbuf, recvbuf, root),
                root == MPI.ROOT ? valueType(recvbuf) : valueType(sendbuf),
                op,
                root);
    }

    private Request reduce(CallForm form, Span buf, Op op, int root) {
        return reduce(form, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op, root);
    }

    private Request allReduce(CallForm form, Span sendbuf, Span recvbuf, Op op) {
        return allReduceItems(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.operandCount((Comm) this, sendbuf, recvbuf),
                valueType(sendbuf),
                op);
    }

    private Request reduceScatter(CallForm form, Span sendbuf, Span recvbuf, long[] recvcounts, Op op) {
        return reduceScatter(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.shares((Comm) this, sendbuf, recvbuf, recvcounts),
                valueType(sendbuf),
                op);
    }

    private Request reduceScatter(CallForm form, Span buf, long[] counts, Op op) {
        return reduceScatter(
                form, null, 0, memory(buf), offset(buf), Spans.shares((Comm) this, buf, counts), valueType(buf), op);
    }

    private Request reduceScatterBlock(CallForm form, Span sendbuf, Span recvbuf, Op op) {
        return reduceScatterBlock(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.equalShare((Comm) this, sendbuf, recvbuf),
                valueType(sendbuf),
                op);
    }

    private Request reduceScatterBlock(CallForm form, Span buf, Op op) {
        return reduceScatterBlock(
                form, null, 0, memory(buf), offset(buf), Spans.perRank((Comm) this, buf), valueType(buf), op);
    }

    private Request reduce(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long count,
            Datatype type,
            Op op,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    CollectiveCalls.reduce(comm, sendbuf, sendOffset, recvbuf, recvOffset, count, type, op, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allReduceItems(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long count,
            Datatype type,
            Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, CollectiveCalls.allReduce(comm, sendbuf, sendOffset, recvbuf, recvOffset, count, type, op));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request reduceScatter(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long @Nullable [] recvcounts,
            Datatype type,
            Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    PartialReductionCalls.reduceScatter(
                            comm, sendbuf, sendOffset, recvbuf, recvOffset, recvcounts, type, op));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request reduceScatterBlock(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype type,
            Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    PartialReductionCalls.reduceScatterBlock(
                            comm, sendbuf, sendOffset, recvbuf, recvOffset, recvcount, type, op));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
