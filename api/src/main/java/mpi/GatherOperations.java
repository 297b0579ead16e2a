package mpi;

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
        gather(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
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
        return gather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** The same, on NIO buffers. */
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
        return gather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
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
        return (Prequest) gather(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Gathers into the root's buffer, where its own block is already in place. The others pass just their block. */
    @MpiCall("MPI_Gather")
    default void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        gather(CallForm.BLOCKING, buf, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igather")
    default Request iGather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, buf, count, type, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Igather")
    default Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return gather(CallForm.NON_BLOCKING, buf, count, type, root);
    }

    /** Sets up {@link #gather(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gather_init")
    default Prequest gatherInit(@Nullable Object buf, int count, Datatype type, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gather(CallForm.PERSISTENT, buf, count, type, root);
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
        gatherv(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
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
                CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** The same, on NIO buffers. */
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
                CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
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
                CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /**
     * The root's call of a gatherv in which its own block is already in place. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Gatherv")
    default void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        gatherv(CallForm.BLOCKING, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** Sets up {@link #gatherv(Object, int[], int[], Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** The call of a gatherv on any rank but the root. */
    @MpiCall("MPI_Gatherv")
    default void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        gatherv(CallForm.BLOCKING, sendbuf, sendcount, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, root);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Igatherv")
    default Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return gatherv(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, root);
    }

    /** Sets up {@link #gatherv(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Gatherv_init")
    default Prequest gathervInit(
            @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) gatherv(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, root);
    }

    private Request gather(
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
                    GatherScatterCalls.GATHER.equal(
                            comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request gather(CallForm form, @Nullable Object buf, int count, Datatype type, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, GatherScatterCalls.GATHER.equalInPlace(comm, buf, count, type, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(
            CallForm form,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    GatherScatterCalls.GATHER.ragged(
                            comm, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(
            CallForm form, @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, GatherScatterCalls.GATHER.raggedAtRoot(comm, recvbuf, recvcounts, rdispls, recvtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request gatherv(CallForm form, @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, GatherScatterCalls.GATHER.raggedElsewhere(comm, sendbuf, sendcount, sendtype, root));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
