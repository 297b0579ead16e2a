package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives among a topology's neighbours. The block of a missing one is left alone. See {@link CollectiveOperations}. */
public sealed interface NeighborOperations permits CollectiveOperations {
    /** Sends the send buffer to every neighbour, and receives {@code recvcount} items from each. */
    @MpiCall("MPI_Neighbor_allgather")
    default void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        neighborAllGather(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ineighbor_allgather")
    default Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllGather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ineighbor_allgather")
    default Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllGather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Sets up {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Neighbor_allgather_init")
    default Prequest neighborAllGatherInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest)
                neighborAllGather(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /**
     * Sends the send buffer to every neighbour, and receives each one's at its own place. Displacements count extents
     * of the datatype.
     */
    @MpiCall("MPI_Neighbor_allgatherv")
    default void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        neighborAllGatherv(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Ineighbor_allgatherv")
    default Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return neighborAllGatherv(
                CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ineighbor_allgatherv")
    default Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return neighborAllGatherv(
                CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /**
     * Sets up {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)} to be started many
     * times.
     */
    @MpiCall("MPI_Neighbor_allgatherv_init")
    default Prequest neighborAllGathervInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) neighborAllGatherv(
                CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Sends block i to neighbour i, and receives block i from neighbour i. The counts are of one block. */
    @MpiCall("MPI_Neighbor_alltoall")
    default void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        neighborAllToAll(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ineighbor_alltoall")
    default Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllToAll(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ineighbor_alltoall")
    default Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllToAll(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Sets up {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Neighbor_alltoall_init")
    default Prequest neighborAllToAllInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest)
                neighborAllToAll(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /**
     * Exchanges with each neighbour a block of its own count and place. Displacements count extents of the datatype.
     */
    @MpiCall("MPI_Neighbor_alltoallv")
    default void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        neighborAllToAllv(
                CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Ineighbor_alltoallv")
    default Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return neighborAllToAllv(
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ineighbor_alltoallv")
    default Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return neighborAllToAllv(
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /**
     * Sets up {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)} to be started
     * many times.
     */
    @MpiCall("MPI_Neighbor_alltoallv_init")
    default Prequest neighborAllToAllvInit(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) neighborAllToAllv(
                CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Exchanges with each neighbour a block of its own count, datatype and displacement in bytes. */
    @MpiCall("MPI_Neighbor_alltoallw")
    default void neighborAllToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        neighborAllToAllw(
                CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    /** Starts {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    @MpiCall("MPI_Ineighbor_alltoallw")
    default Request iNeighborAllToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return neighborAllToAllw(
                CallForm.NON_BLOCKING,
                sendbuf,
                sendcounts,
                sdispls,
                sendtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
    }

    /**
     * Sets up {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])} to be
     * started many times.
     */
    @MpiCall("MPI_Neighbor_alltoallw_init")
    default Prequest neighborAllToAllwInit(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) neighborAllToAllw(
                CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    private Request neighborAllGather(
            CallForm form,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, NeighbourCalls.allGather(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllGatherv(
            CallForm form,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    NeighbourCalls.allGatherv(
                            comm, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAll(
            CallForm form,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, NeighbourCalls.allToAll(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAllv(
            CallForm form,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    NeighbourCalls.allToAllv(
                            comm, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAllw(
            CallForm form,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    NeighbourCalls.allToAllw(
                            comm, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
