package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.collective.Collective;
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
        neighborAllGather(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return neighborAllGather(
                CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** The same as {@link #iNeighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ineighbor_allgather")
    default Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllGather(
                CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return (Prequest) neighborAllGather(
                CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        neighborAllGatherv(
                CallForm.BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /** The same as {@link #iNeighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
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
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.PERSISTENT,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
        neighborAllToAll(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return neighborAllToAll(
                CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** The same as {@link #iNeighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ineighbor_alltoall")
    default Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return neighborAllToAll(
                CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
                neighborAllToAll(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
                CallForm.BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /** The same as {@link #iNeighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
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
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.PERSISTENT,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.BLOCKING,
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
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
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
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
                CallForm.PERSISTENT,
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
    }

    /** Sends the send span to every neighbour, and receives an equal block of the receive span from each. */
    @MpiCall("MPI_Neighbor_allgather")
    default void neighborAllGather(Span sendbuf, Span recvbuf) throws MPIException {
        neighborAllGather(CallForm.BLOCKING, sendbuf, recvbuf);
    }

    /** Starts {@link #neighborAllGather(Span, Span)}. */
    @MpiCall("MPI_Ineighbor_allgather")
    default Request iNeighborAllGather(Span sendbuf, Span recvbuf) throws MPIException {
        return neighborAllGather(CallForm.NON_BLOCKING, sendbuf, recvbuf);
    }

    /** Sets up {@link #neighborAllGather(Span, Span)} to be started many times. */
    @MpiCall("MPI_Neighbor_allgather_init")
    default Prequest neighborAllGatherInit(Span sendbuf, Span recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) neighborAllGather(CallForm.PERSISTENT, sendbuf, recvbuf);
    }

    /**
     * Sends the send span to every neighbour, and receives each one's at its own place. Counts and displacements are in
     * the span's items.
     */
    @MpiCall("MPI_Neighbor_allgatherv")
    default void neighborAllGatherv(Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls) throws MPIException {
        neighborAllGatherv(CallForm.BLOCKING, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /** Starts {@link #neighborAllGatherv(Span, Span, long[], long[])}. */
    @MpiCall("MPI_Ineighbor_allgatherv")
    default Request iNeighborAllGatherv(Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls)
            throws MPIException {
        return neighborAllGatherv(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /** Sets up {@link #neighborAllGatherv(Span, Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Neighbor_allgatherv_init")
    default Prequest neighborAllGathervInit(
            Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls, @Nullable Info info) throws MPIException {
        return (Prequest) neighborAllGatherv(CallForm.PERSISTENT, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /** Sends block i to neighbour i, and receives block i from neighbour i. A span's blocks are equal. */
    @MpiCall("MPI_Neighbor_alltoall")
    default void neighborAllToAll(Span sendbuf, Span recvbuf) throws MPIException {
        neighborAllToAll(CallForm.BLOCKING, sendbuf, recvbuf);
    }

    /** Starts {@link #neighborAllToAll(Span, Span)}. */
    @MpiCall("MPI_Ineighbor_alltoall")
    default Request iNeighborAllToAll(Span sendbuf, Span recvbuf) throws MPIException {
        return neighborAllToAll(CallForm.NON_BLOCKING, sendbuf, recvbuf);
    }

    /** Sets up {@link #neighborAllToAll(Span, Span)} to be started many times. */
    @MpiCall("MPI_Neighbor_alltoall_init")
    default Prequest neighborAllToAllInit(Span sendbuf, Span recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) neighborAllToAll(CallForm.PERSISTENT, sendbuf, recvbuf);
    }

    /**
     * Exchanges with each neighbour a block of its own count and place. Counts and displacements are in the span's
     * items.
     */
    @MpiCall("MPI_Neighbor_alltoallv")
    default void neighborAllToAllv(
            Span sendbuf, long[] sendcounts, long[] sdispls, Span recvbuf, long[] recvcounts, long[] rdispls)
            throws MPIException {
        neighborAllToAllv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /** Starts {@link #neighborAllToAllv(Span, long[], long[], Span, long[], long[])}. */
    @MpiCall("MPI_Ineighbor_alltoallv")
    default Request iNeighborAllToAllv(
            Span sendbuf, long[] sendcounts, long[] sdispls, Span recvbuf, long[] recvcounts, long[] rdispls)
            throws MPIException {
        return neighborAllToAllv(CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /** Sets up {@link #neighborAllToAllv(Span, long[], long[], Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Neighbor_alltoallv_init")
    default Prequest neighborAllToAllvInit(
            Span sendbuf,
            long[] sendcounts,
            long[] sdispls,
            Span recvbuf,
            long[] recvcounts,
            long[] rdispls,
            @Nullable Info info)
            throws MPIException {
        return (Prequest)
                neighborAllToAllv(CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /** Sends {@code sendbuf[i]} to neighbour i, and receives {@code recvbuf[i]} from neighbour i. */
    @MpiCall("MPI_Neighbor_alltoallw")
    default void neighborAllToAllw(Span[] sendbuf, Span[] recvbuf) throws MPIException {
        neighborAllToAllw(CallForm.BLOCKING, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    /** Starts {@link #neighborAllToAllw(Span[], Span[])}. */
    @MpiCall("MPI_Ineighbor_alltoallw")
    default Request iNeighborAllToAllw(Span[] sendbuf, Span[] recvbuf) throws MPIException {
        return neighborAllToAllw(CallForm.NON_BLOCKING, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    /** Sets up {@link #neighborAllToAllw(Span[], Span[])} to be started many times. */
    @MpiCall("MPI_Neighbor_alltoallw_init")
    default Prequest neighborAllToAllwInit(Span[] sendbuf, Span[] recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) neighborAllToAllw(CallForm.PERSISTENT, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    private Request neighborAllGather(CallForm form, Span sendbuf, Span recvbuf) {
        return neighborAllGather(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.perSource((Comm) this, recvbuf),
                type(recvbuf));
    }

    private Request neighborAllGatherv(CallForm form, Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls) {
        return neighborAllGatherv(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                Rows.ragged(recvbuf, recvcounts, rdispls));
    }

    private Request neighborAllToAll(CallForm form, Span sendbuf, Span recvbuf) {
        return neighborAllToAll(
                form,
                memory(sendbuf),
                offset(sendbuf),
                Spans.perDestination((Comm) this, sendbuf),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.perSource((Comm) this, recvbuf),
                type(recvbuf));
    }

    private Request neighborAllToAllv(
            CallForm form,
            Span sendbuf,
            long[] sendcounts,
            long[] sdispls,
            Span recvbuf,
            long[] recvcounts,
            long[] rdispls) {
        return neighborAllToAllv(
                form, Rows.ragged(sendbuf, sendcounts, sdispls), Rows.ragged(recvbuf, recvcounts, rdispls));
    }

    private Request neighborAllGather(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    NeighbourCalls.allGather(
                            comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf, recvOffset, recvcount, recvtype));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllGatherv(
            CallForm form, @Nullable Object sendbuf, long sendOffset, long sendcount, Datatype sendtype, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, NeighbourCalls.allGatherv(comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAll(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype recvtype) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    NeighbourCalls.allToAll(
                            comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf, recvOffset, recvcount, recvtype));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAllv(CallForm form, Row sendbuf, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, NeighbourCalls.raggedAllToAll(comm, Collective.NEIGHBOUR_ALL_TO_ALL_V, sendbuf, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request neighborAllToAllw(CallForm form, Row sendbuf, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, NeighbourCalls.raggedAllToAll(comm, Collective.NEIGHBOUR_ALL_TO_ALL_W, sendbuf, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
