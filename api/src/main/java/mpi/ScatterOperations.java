package mpi;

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
        scatter(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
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
        return scatter(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** The same, on NIO buffers. */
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
        return scatter(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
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
                scatter(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Deals out the root's buffer, where its own block stays. The others receive theirs at the buffer's start. */
    @MpiCall("MPI_Scatter")
    default void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        scatter(CallForm.BLOCKING, buf, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, buf, count, type, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iscatter")
    default Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return scatter(CallForm.NON_BLOCKING, buf, count, type, root);
    }

    /** Sets up {@link #scatter(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatter_init")
    default Prequest scatterInit(@Nullable Object buf, int count, Datatype type, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatter(CallForm.PERSISTENT, buf, count, type, root);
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
        scatterv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root);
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
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** The same, on NIO buffers. */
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
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root);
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
                CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * The root's call of a scatterv in which its own block stays where it is. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Scatterv")
    default void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        scatterv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, root);
    }

    /** Sets up {@link #scatterv(Object, int[], int[], Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtype, root);
    }

    /** The call of a scatterv on any rank but the root. */
    @MpiCall("MPI_Scatterv")
    default void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        scatterv(CallForm.BLOCKING, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, recvbuf, recvcount, recvtype, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iscatterv")
    default Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return scatterv(CallForm.NON_BLOCKING, recvbuf, recvcount, recvtype, root);
    }

    /** Sets up {@link #scatterv(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Scatterv_init")
    default Prequest scattervInit(
            @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) scatterv(CallForm.PERSISTENT, recvbuf, recvcount, recvtype, root);
    }

    private Request scatter(
            CallForm form,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.SCATTER.equal(
                            comm, recvbuf, recvcount, recvtype, sendbuf, sendcount, sendtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request scatter(CallForm form, @Nullable Object buf, int count, Datatype type, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.SCATTER.equalInPlace(comm, buf, count, type, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(
            CallForm form,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.SCATTER.ragged(
                            comm, recvbuf, recvcount, recvtype, sendbuf, sendcounts, sdispls, sendtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(
            CallForm form, @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, GatherScatterCalls.SCATTER.raggedAtRoot(comm, sendbuf, sendcounts, sdispls, sendtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request scatterv(CallForm form, @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, GatherScatterCalls.SCATTER.raggedElsewhere(comm, recvbuf, recvcount, recvtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
