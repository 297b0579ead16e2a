package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that give every rank a block from the root. See {@link CollectiveOperations}. */
public sealed interface ScatterOperations permits CollectiveOperations {
    /** Deals out the root's send buffer in rank order, {@code sendcount} items to each rank. */
    @MpiCall("MPI_Scatter")
    default void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return scatter(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** The same as {@link #iScatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return scatter(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Sets up {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatter_init")
    default Prequest scatterInit(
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
                scatter(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Deals out the root's buffer, where its own block stays. The others receive theirs at the buffer's start. */
    @MpiCall("MPI_Scatter")
    default void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        scatter(CallForm.BLOCKING, buf, 0, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** The same as {@link #iScatter(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** Sets up {@link #scatter(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatter_init")
    default Prequest scatterInit(@Nullable Object buf, int count, Datatype type, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatter(CallForm.PERSISTENT, buf, 0, count, type, root);
    }

    /**
     * Gives each rank a block from its own place in the root's send buffer. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Scatterv")
    default void scatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatterv(
                CallForm.BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                recvbuf,
                0,
                recvcount,
                recvtype,
                root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return scatterv(
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                recvbuf,
                0,
                recvcount,
                recvtype,
                root);
    }

    /** The same as {@link #iScatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return scatterv(
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                recvbuf,
                0,
                recvcount,
                recvtype,
                root);
    }

    /**
     * Sets up {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)} to be started many times.
     */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(
                CallForm.PERSISTENT,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                recvbuf,
                0,
                recvcount,
                recvtype,
                root);
    }

    /**
     * The root's call of a scatterv in which its own block stays where it is. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Scatterv")
    default void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        scatterv(CallForm.BLOCKING, Rows.ragged(sendbuf, sendcounts, sdispls, sendtype), root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, Rows.ragged(sendbuf, sendcounts, sdispls, sendtype), root);
    }

    /** The same as {@link #iScatterv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, Rows.ragged(sendbuf, sendcounts, sdispls, sendtype), root);
    }

    /** Sets up {@link #scatterv(Object, int[], int[], Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, Rows.ragged(sendbuf, sendcounts, sdispls, sendtype), root);
    }

    /** The call of a scatterv on any rank but the root. */
    @MpiCall("MPI_Scatterv")
    default void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        scatterv(CallForm.BLOCKING, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, recvbuf, 0, recvcount, recvtype, root);
    }

    /** The same as {@link #iScatterv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Sets up {@link #scatterv(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, recvbuf, 0, recvcount, recvtype, root);
    }

    /** Deals out the root's send span in rank order, in equal blocks. */
    @MpiCall("MPI_Scatter")
    default void scatter(@Nullable Span sendbuf, @Nullable Span recvbuf, int root) throws MPIException {
        scatter(CallForm.BLOCKING, sendbuf, recvbuf, root);
    }

    /** Starts {@link #scatter(Span, Span, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(@Nullable Span sendbuf, @Nullable Span recvbuf, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, sendbuf, recvbuf, root);
    }

    /** Sets up {@link #scatter(Span, Span, int)} to be started many times. */
    @MpiCall("MPI_Scatter_init")
    default Prequest scatterInit(@Nullable Span sendbuf, @Nullable Span recvbuf, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatter(CallForm.PERSISTENT, sendbuf, recvbuf, root);
    }

    /** Deals out the root's span, where its own block stays. The others pass a span for just their block. */
    @MpiCall("MPI_Scatter")
    default void scatter(Span buf, int root) throws MPIException {
        scatter(CallForm.BLOCKING, buf, root);
    }

    /** Starts {@link #scatter(Span, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(Span buf, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, buf, root);
    }

    /** Sets up {@link #scatter(Span, int)} to be started many times. */
    @MpiCall("MPI_Scatter_init")
    default Prequest scatterInit(Span buf, int root, @Nullable Info info) throws MPIException {
        return (Prequest) scatter(CallForm.PERSISTENT, buf, root);
    }

    /**
     * Gives each rank a block from its own place in the root's send span. Counts and displacements are in the span's
     * items.
     */
    @MpiCall("MPI_Scatterv")
    default void scatterv(
            @Nullable Span sendbuf,
            long @Nullable [] sendcounts,
            long @Nullable [] sdispls,
            @Nullable Span recvbuf,
            int root)
            throws MPIException {
        scatterv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, root);
    }

    /** Starts {@link #scatterv(Span, long[], long[], Span, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(
            @Nullable Span sendbuf,
            long @Nullable [] sendcounts,
            long @Nullable [] sdispls,
            @Nullable Span recvbuf,
            int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, root);
    }

    /** Sets up {@link #scatterv(Span, long[], long[], Span, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Span sendbuf,
            long @Nullable [] sendcounts,
            long @Nullable [] sdispls,
            @Nullable Span recvbuf,
            int root,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, recvbuf, root);
    }

    /**
     * The root's call of a scatterv in which its own block stays where it is. Counts and displacements are in the
     * span's items.
     */
    @MpiCall("MPI_Scatterv")
    default void scatterv(Span sendbuf, long[] sendcounts, long[] sdispls, int root) throws MPIException {
        scatterv(CallForm.BLOCKING, Rows.ragged(sendbuf, sendcounts, sdispls), root);
    }

    /** Starts {@link #scatterv(Span, long[], long[], int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(Span sendbuf, long[] sendcounts, long[] sdispls, int root) throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, Rows.ragged(sendbuf, sendcounts, sdispls), root);
    }

    /** Sets up {@link #scatterv(Span, long[], long[], int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(Span sendbuf, long[] sendcounts, long[] sdispls, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, Rows.ragged(sendbuf, sendcounts, sdispls), root);
    }

    /** The call of a scatterv on any rank but the root. */
    @MpiCall("MPI_Scatterv")
    default void scatterv(Span recvbuf, int root) throws MPIException {
        scatterv(CallForm.BLOCKING, recvbuf, root);
    }

    /** Starts {@link #scatterv(Span, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(Span recvbuf, int root) throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, recvbuf, root);
    }

    /** Sets up {@link #scatterv(Span, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(Span recvbuf, int root, @Nullable Info info) throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, recvbuf, root);
    }

    private Request scatter(CallForm form, @Nullable Span sendbuf, @Nullable Span recvbuf, int root) {
        return scatter(
                form,
                memory(sendbuf),
                offset(sendbuf),
                Spans.perRankAtRoot((Comm) this, sendbuf, root),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                count(recvbuf),
                type(recvbuf),
                root);
    }

    private Request scatter(CallForm form, Span buf, int root) {
        return scatter(form, memory(buf), offset(buf), Spans.perRankAtRoot((Comm) this, buf, root), type(buf), root);
    }

    private Request scatterv(
            CallForm form,
            @Nullable Span sendbuf,
            long @Nullable [] sendcounts,
            long @Nullable [] sdispls,
            @Nullable Span recvbuf,
            int root) {
        return scatterv(
                form,
                Rows.ragged(sendbuf, sendcounts, sdispls),
                memory(recvbuf),
                offset(recvbuf),
                count(recvbuf),
                type(recvbuf),
                root);
    }

    private Request scatterv(CallForm form, Span recvbuf, int root) {
        return scatterv(form, memory(recvbuf), offset(recvbuf), count(recvbuf), type(recvbuf), root);
    }

    private Request scatter(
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
                    GatherScatterCalls.SCATTER.equal(
                            comm,
                            recvbuf,
                            recvOffset,
                            recvcount,
                            recvtype,
                            sendbuf,
                            sendOffset,
                            sendcount,
                            sendtype,
                            root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request scatter(CallForm form, @Nullable Object buf, long offset, long count, Datatype type, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.SCATTER.equalInPlace(comm, buf, offset, count, type, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(
            CallForm form,
            Row sendbuf,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype recvtype,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.SCATTER.ragged(comm, recvbuf, recvOffset, recvcount, recvtype, sendbuf, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(CallForm form, Row sendbuf, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.SCATTER.raggedAtRoot(comm, sendbuf, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(
            CallForm form, @Nullable Object recvbuf, long recvOffset, long recvcount, Datatype recvtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.SCATTER.raggedElsewhere(comm, recvbuf, recvOffset, recvcount, recvtype, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
