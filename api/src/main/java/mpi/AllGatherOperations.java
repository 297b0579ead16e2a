package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that give every rank each rank's block. See {@link CollectiveOperations}. */
public sealed interface AllGatherOperations permits CollectiveOperations {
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
        allGather(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allGather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allGather(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Sets up {@link #allGather(Object, int, Datatype, Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Allgather_init")
    default Prequest allGatherInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) allGather(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Fills the buffer with every rank's {@code count} items, which that rank has at item {@code rank * count}. */
    @MpiCall("MPI_Allgather")
    default void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        allGather(CallForm.BLOCKING, buf, count, type);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, buf, count, type);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, buf, count, type);
    }

    /** Sets up {@link #allGather(Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Allgather_init")
    default Prequest allGatherInit(@Nullable Object buf, int count, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allGather(CallForm.PERSISTENT, buf, count, type);
    }

    /** Gives every rank all ranks' send buffers, each at its own place. Displacements count extents of the datatype. */
    @MpiCall("MPI_Allgatherv")
    default void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allGatherv(CallForm.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Sets up {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)} to be started many times. */
    @MpiCall("MPI_Allgatherv_init")
    default Prequest allGathervInit(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            @Nullable Info info)
            throws MPIException {
        return (Prequest)
                allGatherv(CallForm.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /**
     * Fills the buffer with every rank's block, which that rank has in its place. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Allgatherv")
    default void allGatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        allGatherv(CallForm.BLOCKING, buf, counts, displs, type);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, buf, counts, displs, type);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(@Nullable Buffer buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, buf, counts, displs, type);
    }

    /** Sets up {@link #allGatherv(Object, int[], int[], Datatype)} to be started many times. */
    @MpiCall("MPI_Allgatherv_init")
    default Prequest allGathervInit(
            @Nullable Object buf, int[] counts, int[] displs, Datatype type, @Nullable Info info) throws MPIException {
        return (Prequest) allGatherv(CallForm.PERSISTENT, buf, counts, displs, type);
    }

    private Request allGather(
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
                    comm, CollectiveCalls.allGather(comm, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allGather(CallForm form, @Nullable Object buf, int count, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.allGatherInPlace(comm, buf, count, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allGatherv(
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
                    RaggedCalls.allGatherv(comm, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request allGatherv(CallForm form, @Nullable Object buf, int[] counts, int[] displs, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allGathervInPlace(comm, buf, counts, displs, type));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
