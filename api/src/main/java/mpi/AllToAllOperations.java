package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives in which every rank has a block for each rank. See {@link CollectiveOperations}. */
public sealed interface AllToAllOperations permits CollectiveOperations {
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
        allToAll(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Sets up {@link #allToAll(Object, int, Datatype, Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Alltoall_init")
    default Prequest allToAllInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAll(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Swaps block j of rank i's buffer with block i of rank j's. The count is of one block. */
    @MpiCall("MPI_Alltoall")
    default void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        allToAll(CallForm.BLOCKING, buf, count, type);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, buf, count, type);
    }

    /** Sets up {@link #allToAll(Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Alltoall_init")
    default Prequest allToAllInit(@Nullable Object buf, int count, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAll(CallForm.PERSISTENT, buf, count, type);
    }

    /** An all-to-all whose blocks each have their own count and place. Displacements count extents of the datatype. */
    @MpiCall("MPI_Alltoallv")
    default void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allToAllv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return allToAllv(
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return allToAllv(
                CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /**
     * Sets up {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)} to be started many
     * times.
     */
    @MpiCall("MPI_Alltoallv_init")
    default Prequest allToAllvInit(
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
        return (Prequest) allToAllv(
                CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /**
     * Swaps block j of rank i's buffer with block i of rank j's, which is as long. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Alltoallv")
    default void allToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        allToAllv(CallForm.BLOCKING, buf, counts, displs, type);
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allToAllv(CallForm.NON_BLOCKING, buf, counts, displs, type);
    }

    /** Sets up {@link #allToAllv(Object, int[], int[], Datatype)} to be started many times. */
    @MpiCall("MPI_Alltoallv_init")
    default Prequest allToAllvInit(@Nullable Object buf, int[] counts, int[] displs, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAllv(CallForm.PERSISTENT, buf, counts, displs, type);
    }

    /** An all-to-all whose blocks each have their own count, datatype and displacement in bytes. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return allToAllw(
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

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return allToAllw(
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
     * Sets up {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])} to be started many
     * times.
     */
    @MpiCall("MPI_Alltoallw_init")
    default Prequest allToAllwInit(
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
        return (Prequest) allToAllw(
                CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    /** Swaps block j of rank i's buffer with block i of rank j's, which is as long. Displacements count bytes. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types) throws MPIException {
        allToAllw(CallForm.BLOCKING, buf, counts, displs, types);
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[])}. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types) throws MPIException {
        return allToAllw(CallForm.NON_BLOCKING, buf, counts, displs, types);
    }

    /** Sets up {@link #allToAllw(Object, int[], int[], Datatype[])} to be started many times. */
    @MpiCall("MPI_Alltoallw_init")
    default Prequest allToAllwInit(
            @Nullable Object buf, int[] counts, int[] displs, Datatype[] types, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAllw(CallForm.PERSISTENT, buf, counts, displs, types);
    }

    private Request allToAll(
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
                    comm, CollectiveCalls.allToAll(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allToAll(CallForm form, @Nullable Object buf, int count, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.allToAllInPlace(comm, buf, count, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllv(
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
                    RaggedCalls.allToAllv(
                            comm, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllv(CallForm form, @Nullable Object buf, int[] counts, int[] displs, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAllvInPlace(comm, buf, counts, displs, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllw(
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
                    RaggedCalls.allToAllw(
                            comm, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllw(CallForm form, @Nullable Object buf, int[] counts, int[] displs, Datatype[] types) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAllwInPlace(comm, buf, counts, displs, types));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
