package mpi;

import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.collective.Collective;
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
        allToAll(CallForm.BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return allToAll(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** The same as {@link #iAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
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
        return (Prequest)
                allToAll(CallForm.PERSISTENT, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype);
    }

    /** Swaps block j of rank i's buffer with block i of rank j's. The count is of one block. */
    @MpiCall("MPI_Alltoall")
    default void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        allToAll(CallForm.BLOCKING, buf, 0, count, type);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, buf, 0, count, type);
    }

    /** Sets up {@link #allToAll(Object, int, Datatype)} to be started many times. */
    @MpiCall("MPI_Alltoall_init")
    default Prequest allToAllInit(@Nullable Object buf, int count, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAll(CallForm.PERSISTENT, buf, 0, count, type);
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
        allToAllv(
                CallForm.BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /** The same as {@link #iAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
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
                CallForm.NON_BLOCKING,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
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
                CallForm.PERSISTENT,
                Rows.ragged(sendbuf, sendcounts, sdispls, sendtype),
                Rows.ragged(recvbuf, recvcounts, rdispls, recvtype));
    }

    /**
     * Swaps block j of rank i's buffer with block i of rank j's, which is as long. Displacements count extents of the
     * datatype.
     */
    @MpiCall("MPI_Alltoallv")
    default void allToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        allToAllv(CallForm.BLOCKING, Rows.ragged(buf, counts, displs, type));
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype)}. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return allToAllv(CallForm.NON_BLOCKING, Rows.ragged(buf, counts, displs, type));
    }

    /** Sets up {@link #allToAllv(Object, int[], int[], Datatype)} to be started many times. */
    @MpiCall("MPI_Alltoallv_init")
    default Prequest allToAllvInit(@Nullable Object buf, int[] counts, int[] displs, Datatype type, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAllv(CallForm.PERSISTENT, Rows.ragged(buf, counts, displs, type));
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
        allToAllw(
                CallForm.BLOCKING,
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
    }

    /** The same as {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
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
        allToAllw(
                CallForm.BLOCKING,
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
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
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
    }

    /** The same as {@link #iAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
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
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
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
                CallForm.PERSISTENT,
                Rows.mixed(sendbuf, sendcounts, sdispls, sendtypes),
                Rows.mixed(recvbuf, recvcounts, rdispls, recvtypes));
    }

    /** Swaps block j of rank i's buffer with block i of rank j's, which is as long. Displacements count bytes. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types) throws MPIException {
        allToAllw(CallForm.BLOCKING, Rows.mixed(buf, counts, displs, types));
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[])}. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types) throws MPIException {
        return allToAllw(CallForm.NON_BLOCKING, Rows.mixed(buf, counts, displs, types));
    }

    /** Sets up {@link #allToAllw(Object, int[], int[], Datatype[])} to be started many times. */
    @MpiCall("MPI_Alltoallw_init")
    default Prequest allToAllwInit(
            @Nullable Object buf, int[] counts, int[] displs, Datatype[] types, @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAllw(CallForm.PERSISTENT, Rows.mixed(buf, counts, displs, types));
    }

    /**
     * Sends block j of rank i's send span to block i of rank j's receive span. Each has an equal block for each rank.
     */
    @MpiCall("MPI_Alltoall")
    default void allToAll(Span sendbuf, Span recvbuf) throws MPIException {
        allToAll(CallForm.BLOCKING, sendbuf, recvbuf);
    }

    /** Starts {@link #allToAll(Span, Span)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(Span sendbuf, Span recvbuf) throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, sendbuf, recvbuf);
    }

    /** Sets up {@link #allToAll(Span, Span)} to be started many times. */
    @MpiCall("MPI_Alltoall_init")
    default Prequest allToAllInit(Span sendbuf, Span recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) allToAll(CallForm.PERSISTENT, sendbuf, recvbuf);
    }

    /** Swaps block j of rank i's span with block i of rank j's. It has an equal block for each rank. */
    @MpiCall("MPI_Alltoall")
    default void allToAll(Span buf) throws MPIException {
        allToAll(CallForm.BLOCKING, buf);
    }

    /** Starts {@link #allToAll(Span)}. */
    @MpiCall("MPI_Ialltoall")
    default Request iAllToAll(Span buf) throws MPIException {
        return allToAll(CallForm.NON_BLOCKING, buf);
    }

    /** Sets up {@link #allToAll(Span)} to be started many times. */
    @MpiCall("MPI_Alltoall_init")
    default Prequest allToAllInit(Span buf, @Nullable Info info) throws MPIException {
        return (Prequest) allToAll(CallForm.PERSISTENT, buf);
    }

    /**
     * An all-to-all whose blocks each have their own count and place. Counts and displacements are in the span's items.
     */
    @MpiCall("MPI_Alltoallv")
    default void allToAllv(
            Span sendbuf, long[] sendcounts, long[] sdispls, Span recvbuf, long[] recvcounts, long[] rdispls)
            throws MPIException {
        allToAllv(CallForm.BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /** Starts {@link #allToAllv(Span, long[], long[], Span, long[], long[])}. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(
            Span sendbuf, long[] sendcounts, long[] sdispls, Span recvbuf, long[] recvcounts, long[] rdispls)
            throws MPIException {
        return allToAllv(CallForm.NON_BLOCKING, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /** Sets up {@link #allToAllv(Span, long[], long[], Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Alltoallv_init")
    default Prequest allToAllvInit(
            Span sendbuf,
            long[] sendcounts,
            long[] sdispls,
            Span recvbuf,
            long[] recvcounts,
            long[] rdispls,
            @Nullable Info info)
            throws MPIException {
        return (Prequest) allToAllv(CallForm.PERSISTENT, sendbuf, sendcounts, sdispls, recvbuf, recvcounts, rdispls);
    }

    /**
     * Swaps block j of rank i's span with block i of rank j's, which is as long. Counts and displacements are in the
     * span's items.
     */
    @MpiCall("MPI_Alltoallv")
    default void allToAllv(Span buf, long[] counts, long[] displs) throws MPIException {
        allToAllv(CallForm.BLOCKING, Rows.ragged(buf, counts, displs));
    }

    /** Starts {@link #allToAllv(Span, long[], long[])}. */
    @MpiCall("MPI_Ialltoallv")
    default Request iAllToAllv(Span buf, long[] counts, long[] displs) throws MPIException {
        return allToAllv(CallForm.NON_BLOCKING, Rows.ragged(buf, counts, displs));
    }

    /** Sets up {@link #allToAllv(Span, long[], long[])} to be started many times. */
    @MpiCall("MPI_Alltoallv_init")
    default Prequest allToAllvInit(Span buf, long[] counts, long[] displs, @Nullable Info info) throws MPIException {
        return (Prequest) allToAllv(CallForm.PERSISTENT, Rows.ragged(buf, counts, displs));
    }

    /** Sends rank i's {@code sendbuf[j]} to rank j's {@code recvbuf[i]}. No receive span may overlap any other span. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(Span[] sendbuf, Span[] recvbuf) throws MPIException {
        allToAllw(CallForm.BLOCKING, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    /** Starts {@link #allToAllw(Span[], Span[])}. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(Span[] sendbuf, Span[] recvbuf) throws MPIException {
        return allToAllw(CallForm.NON_BLOCKING, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    /** Sets up {@link #allToAllw(Span[], Span[])} to be started many times. */
    @MpiCall("MPI_Alltoallw_init")
    default Prequest allToAllwInit(Span[] sendbuf, Span[] recvbuf, @Nullable Info info) throws MPIException {
        return (Prequest) allToAllw(CallForm.PERSISTENT, Rows.separate(sendbuf), Rows.separate(recvbuf));
    }

    /** Swaps rank i's {@code buf[j]} with rank j's {@code buf[i]}, which is as long. */
    @MpiCall("MPI_Alltoallw")
    default void allToAllw(Span[] buf) throws MPIException {
        allToAllw(CallForm.BLOCKING, Rows.separate(buf));
    }

    /** Starts {@link #allToAllw(Span[])}. */
    @MpiCall("MPI_Ialltoallw")
    default Request iAllToAllw(Span[] buf) throws MPIException {
        return allToAllw(CallForm.NON_BLOCKING, Rows.separate(buf));
    }

    /** Sets up {@link #allToAllw(Span[])} to be started many times. */
    @MpiCall("MPI_Alltoallw_init")
    default Prequest allToAllwInit(Span[] buf, @Nullable Info info) throws MPIException {
        return (Prequest) allToAllw(CallForm.PERSISTENT, Rows.separate(buf));
    }

    private Request allToAll(CallForm form, Span sendbuf, Span recvbuf) {
        return allToAll(
                form,
                memory(sendbuf),
                offset(sendbuf),
                Spans.perRank((Comm) this, sendbuf),
                type(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.perRank((Comm) this, recvbuf),
                type(recvbuf));
    }

    private Request allToAll(CallForm form, Span buf) {
        return allToAll(form, memory(buf), offset(buf), Spans.perRank((Comm) this, buf), type(buf));
    }

    private Request allToAllv(
            CallForm form,
            Span sendbuf,
            long[] sendcounts,
            long[] sdispls,
            Span recvbuf,
            long[] recvcounts,
            long[] rdispls) {
        return allToAllv(form, Rows.ragged(sendbuf, sendcounts, sdispls), Rows.ragged(recvbuf, recvcounts, rdispls));
    }

    private Request allToAll(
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
                    CollectiveCalls.allToAll(
                            comm, sendbuf, sendOffset, sendcount, sendtype, recvbuf, recvOffset, recvcount, recvtype));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allToAll(CallForm form, @Nullable Object buf, long offset, long count, Datatype type) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.allToAllInPlace(comm, buf, offset, count, type));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllv(CallForm form, Row sendbuf, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAll(comm, Collective.ALL_TO_ALL_V, sendbuf, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllv(CallForm form, Row buf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAllInPlace(comm, Collective.ALL_TO_ALL_V, buf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllw(CallForm form, Row sendbuf, Row recvbuf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAll(comm, Collective.ALL_TO_ALL_W, sendbuf, recvbuf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request allToAllw(CallForm form, Row buf) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, RaggedCalls.allToAllInPlace(comm, Collective.ALL_TO_ALL_W, buf));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
