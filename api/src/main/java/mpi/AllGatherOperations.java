package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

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
        allGather(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return allGather(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** The same as {@link #iAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allGather(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return (Prequest)
                allGather(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** Fills the buffer with every rank's {@code count} items, which that rank has at item {@code rank * count}. */
    @MpiCall("MPI_Allgather")
    default void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        allGather(CallForm.BLOCKING, buf, 0, count, type);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, buf, 0, count, type);
    }

    /** The same as {@link #iAllGather(Object, int, Datatype)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, buf, 0, count, type);
    }

    /** Sets up {@link #allGather(Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Allgather_init")
    default Prequest allGatherInit(@Nullable Object buf, int count, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allGather(CallForm.PERSISTENT, buf, 0, count, type);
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
        allGatherv(
                CallForm.BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
        return allGatherv(
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /** The same as {@link #iAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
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
        return allGatherv(
                CallForm.NON_BLOCKING,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
        return (Prequest) allGatherv(
                CallForm.PERSISTENT,
                sendbuf,
                0,
                sendcount,
                sendtype,
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /**
     * Fills the buffer with every rank's block, which that rank has in its place. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Allgatherv")
    default void allGatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        allGatherv(CallForm.BLOCKING, Rows.ragged(buf, counts, displs, type));
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, Rows.ragged(buf, counts, displs, type));
    }

    /** The same as {@link #iAllGatherv(Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(@Nullable Buffer buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, Rows.ragged(buf, counts, displs, type));
    }

    /** Sets up {@link #allGatherv(Object, int[], int[], Datatype)} to be started many times. */
    @MpiCall("MPI_Allgatherv_init")
    default Prequest allGathervInit(
            @Nullable Object buf, int[] counts, int[] displs, Datatype type, @Nullable Info info) throws MPIException {
        return (Prequest) allGatherv(CallForm.PERSISTENT, Rows.ragged(buf, counts, displs, type));
    }

    /** Puts all ranks' send spans into every rank's receive span, which has an equal block for each, in rank order. */
    @MpiCall("MPI_Allgather")
    default void allGather(Span sendbuf, Span recvbuf) throws MPIException {
        allGather(CallForm.BLOCKING, sendbuf, recvbuf);
    }

    /** Starts {@link #allGather(Span, Span)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(Span sendbuf, Span recvbuf) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, sendbuf, recvbuf);
    }

    /** Sets up {@link #allGather(Span, Span)} to be started many times. */
    @MpiCall("MPI_Allgather_init")
    default Prequest allGatherInit(Span sendbuf, Span recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) allGather(CallForm.PERSISTENT, sendbuf, recvbuf);
    }

    /** Fills a span of one equal block for each rank, of which each rank has its own in place. */
    @MpiCall("MPI_Allgather")
    default void allGather(Span buf) throws MPIException {
        allGather(CallForm.BLOCKING, buf);
    }

    /** Starts {@link #allGather(Span)}. */
    @MpiCall("MPI_Iallgather")
    default Request iAllGather(Span buf) throws MPIException {
        return allGather(CallForm.NON_BLOCKING, buf);
    }

    /** Sets up {@link #allGather(Span)} to be started many times. */
    @MpiCall("MPI_Allgather_init")
    default Prequest allGatherInit(Span buf, @Nullable Info info) throws MPIException {
        return (Prequest) allGather(CallForm.PERSISTENT, buf);
    }

    /**
     * Gives every rank all ranks' send spans, each at its own place. Counts and displacements are in the span's items.
     */
    @MpiCall("MPI_Allgatherv")
    default void allGatherv(Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls) throws MPIException {
        allGatherv(CallForm.BLOCKING, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /** Starts {@link #allGatherv(Span, Span, long[], long[])}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /** Sets up {@link #allGatherv(Span, Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Allgatherv_init")
    default Prequest allGathervInit(Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls, @Nullable Info info)
            throws MPIException {
        return (Prequest) allGatherv(CallForm.PERSISTENT, sendbuf, recvbuf, recvcounts, rdispls);
    }

    /**
     * Fills the span with every rank's block, which that rank has in its place. Counts and displacements are in the
     * span's items.
     */
    @MpiCall("MPI_Allgatherv")
    default void allGatherv(Span buf, long[] counts, long[] displs) throws MPIException {
        allGatherv(CallForm.BLOCKING, Rows.ragged(buf, counts, displs));
    }

    /** Starts {@link #allGatherv(Span, long[], long[])}. */
    @MpiCall("MPI_Iallgatherv")
    default Request iAllGatherv(Span buf, long[] counts, long[] displs) throws MPIException {
        return allGatherv(CallForm.NON_BLOCKING, Rows.ragged(buf, counts, displs));
    }

    /** Sets up {@link #allGatherv(Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Allgatherv_init")
    default Prequest allGathervInit(Span buf, long[] counts, long[] displs, @Nullable Info info) throws MPIException {
        return (Prequest) allGatherv(CallForm.PERSISTENT, Rows.ragged(buf, counts, displs));
    }

    private Request allGather(CallForm form, Span sendbuf, Span recvbuf) {
        return allGather(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.perRank((Comm) this, recvbuf),
                type(recvbuf));
    }

    private Request allGather(CallForm form, Span buf) {
        return allGather(form, memory(buf), offset(buf), Spans.perRank((Comm) this, buf), type(buf));
    }

    private Request allGatherv(CallForm form, Span sendbuf, Span recvbuf, long[] recvcounts, long[] rdispls) {
        return allGatherv(
                form,
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                Rows.ragged(recvbuf, recvcounts, rdispls));
    }

    private Request allGather(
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
                    CollectiveCalls.allGather(
                            comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf, recvOffset, recvcount, recvtype));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allGather(CallForm form, @Nullable Object buf, long offset, long count, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.allGatherInPlace(comm, buf, offset, count, type));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allGatherv(
            CallForm form, @Nullable Object sendbuf, long sendOffset, long sendcount, Datatype sendtype, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allGatherv(comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allGatherv(CallForm form, Row buf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allGathervInPlace(comm, buf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
