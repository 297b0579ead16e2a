package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that bring a block from every rank to the root. See {@link CollectiveOperations}. */
public sealed interface GatherOperations permits CollectiveOperations {
    /**
     * Puts all ranks' send buffers into the root's receive buffer, in rank order, {@code recvcount} items from each.
     */
    @MpiCall("MPI_Gather")
    default void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return gather(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** The same as {@link #iGather(Object, int, Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return gather(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Sets up {@link #gather(Object, int, Datatype, Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gather_init")
    default Prequest gatherInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest)
                gather(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Gathers into the root's buffer, where its own block is already in place. The others pass just their block. */
    @MpiCall("MPI_Gather")
    default void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        gather(CallForm.BLOCKING, buf, 0, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** The same as {@link #iGather(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** Sets up {@link #gather(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gather_init")
    default Prequest gatherInit(@Nullable Object buf, int count, Datatype type, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gather(CallForm.PERSISTENT, buf, 0, count, type, root);
    }

    /**
     * Puts each rank's send buffer at its own place in the root's receive buffer. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Gatherv")
    default void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        gatherv(
                CallForm.BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype),
                root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return gatherv(
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype),
                root);
    }

    /** The same as {@link #iGatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return gatherv(
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype),
                root);
    }

    /**
     * Sets up {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)} to be started many times.
     */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(
                CallForm.PERSISTENT,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype),
                root);
    }

    /**
     * The root's call of a gatherv in which its own block is already in place. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Gatherv")
    default void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        gatherv(CallForm.BLOCKING, Rows.ragged(recvbuf, recvcounts, rdispls, recvtype), root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, Rows.ragged(recvbuf, recvcounts, rdispls, recvtype), root);
    }

    /** The same as {@link #iGatherv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, Rows.ragged(recvbuf, recvcounts, rdispls, recvtype), root);
    }

    /** Sets up {@link #gatherv(Object, int[], int[], Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, Rows.ragged(recvbuf, recvcounts, rdispls, recvtype), root);
    }

    /** The call of a gatherv on any rank but the root. */
    @MpiCall("MPI_Gatherv")
    default void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        gatherv(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, root);
    }

    /** The same as {@link #iGatherv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, root);
    }

    /** Sets up {@link #gatherv(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, root);
    }

    /** Puts all ranks' send spans into the root's receive span, which has an equal block for each, in rank order. */
    @MpiCall("MPI_Gather")
    default void gather(@Nullable Span sendbuf, @Nullable Span recvbuf, int root) throws MPIException {
        gather(CallForm.BLOCKING, sendbuf, recvbuf, root);
    }

    /** Starts {@link #gather(Span, Span, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(@Nullable Span sendbuf, @Nullable Span recvbuf, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, sendbuf, recvbuf, root);
    }

    /** Sets up {@link #gather(Span, Span, int)} to be started many times. */
    @MpiCall("MPI_Gather_init")
    default Prequest gatherInit(@Nullable Span sendbuf, @Nullable Span recvbuf, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gather(CallForm.PERSISTENT, sendbuf, recvbuf, root);
    }

    /** Gathers into the root's span, where its own block is already in place. The others pass just their block. */
    @MpiCall("MPI_Gather")
    default void gather(Span buf, int root) throws MPIException {
        gather(CallForm.BLOCKING, buf, root);
    }

    /** Starts {@link #gather(Span, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(Span buf, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, buf, root);
    }

    /** Sets up {@link #gather(Span, int)} to be started many times. */
    @MpiCall("MPI_Gather_init")
    default Prequest gatherInit(Span buf, int root, @Nullable Info info) throws MPIException {
        return (Prequest) gather(CallForm.PERSISTENT, buf, root);
    }

    /**
     * Puts each rank's send span at its own place in the root's receive span. Counts and displacements are in the
     * span's items.
     */
    @MpiCall("MPI_Gatherv")
    default void gatherv(
            @Nullable Span sendbuf,
            @Nullable Span recvbuf,
            long @Nullable [] recvcounts,
            long @Nullable [] rdispls,
            int root)
            throws MPIException {
        gatherv(CallForm.BLOCKING, sendbuf, recvbuf, recvcounts, rdispls, root);
    }

    /** Starts {@link #gatherv(Span, Span, long[], long[], int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(
            @Nullable Span sendbuf,
            @Nullable Span recvbuf,
            long @Nullable [] recvcounts,
            long @Nullable [] rdispls,
            int root)
            throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, rdispls, root);
    }

    /** Sets up {@link #gatherv(Span, Span, long[], long[], int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Span sendbuf,
            @Nullable Span recvbuf,
            long @Nullable [] recvcounts,
            long @Nullable [] rdispls,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, sendbuf, recvbuf, recvcounts, rdispls, root);
    }

    /**
     * The root's call of a gatherv in which its own block is already in place. Counts and displacements are in the
     * span's items.
     */
    @MpiCall("MPI_Gatherv")
    default void gatherv(Span recvbuf, long[] recvcounts, long[] rdispls, int root) throws MPIException {
        gatherv(CallForm.BLOCKING, Rows.ragged(recvbuf, recvcounts, rdispls), root);
    }

    /** Starts {@link #gatherv(Span, long[], long[], int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(Span recvbuf, long[] recvcounts, long[] rdispls, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, Rows.ragged(recvbuf, recvcounts, rdispls), root);
    }

    /** Sets up {@link #gatherv(Span, long[], long[], int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(Span recvbuf, long[] recvcounts, long[] rdispls, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, Rows.ragged(recvbuf, recvcounts, rdispls), root);
    }

    /** The call of a gatherv on any rank but the root. */
    @MpiCall("MPI_Gatherv")
    default void gatherv(Span sendbuf, int root) throws MPIException {
        gatherv(CallForm.BLOCKING, sendbuf, root);
    }

    /** Starts {@link #gatherv(Span, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(Span sendbuf, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, root);
    }

    /** Sets up {@link #gatherv(Span, int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(Span sendbuf, int root, @Nullable Info info) throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, sendbuf, root);
    }

    private Request gather(CallForm form, @Nullable Span sendbuf, @Nullable Span recvbuf, int root) {
        return gather(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.perRankAtRoot((Comm) this, recvbuf, root),
                type(recvbuf),
                root);
    }

    private Request gather(CallForm form, Span buf, int root) {
        return gather(form, memory(buf), offset(buf), Spans.perRankAtRoot((Comm) this, buf, root), type(buf), root);
    }

    private Request gatherv(
            CallForm form,
            @Nullable Span sendbuf,
            @Nullable Span recvbuf,
            long @Nullable [] recvcounts,
            long @Nullable [] rdispls,
            int root) {
        return gatherv(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                Rows.ragged(recvbuf, recvcounts, rdispls),
                root);
    }

    private Request gatherv(CallForm form, Span sendbuf, int root) {
        return gatherv(form, memory(sendbuf), offset(sendbuf), count(sendbuf), type(sendbuf), root);
    }

    private Request gather(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype recvtype,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.GATHER.equal(
                            comm,
                            sendbuf,
                            sendOffset,
                            sendcount,
                            sendtype,
                            recvbuf,
                            recvOffset,
                            recvcount,
                            recvtype,
                            root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request gather(CallForm form, @Nullable Object buf, long offset, long count, Datatype type, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.GATHER.equalInPlace(comm, buf, offset, count, type, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            long sendcount,
            Datatype sendtype,
            Row recvbuf,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.GATHER.ragged(comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(CallForm form, Row recvbuf, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.GATHER.raggedAtRoot(comm, recvbuf, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(
            CallForm form, @Nullable Object sendbuf, long sendOffset, long sendcount, Datatype sendtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.GATHER.raggedElsewhere(comm, sendbuf, sendOffset, sendcount, sendtype, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
