package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The reductions in which each rank gets the combination of the ranks up to it. See {@link CollectiveOperations}. */
public sealed interface ScanOperations permits Intracomm {
    /** Gives rank i the combination of the send buffers of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        scan(CallForm.BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return scan(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return scan(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Sets up {@link #scan(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, sendbuf, recvbuf, count, type, op);
    }

    /** Replaces rank i's buffer with the combination of those of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        scan(CallForm.BLOCKING, null, buf, count, type, op);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** Sets up {@link #scan(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, null, buf, count, type, op);
    }

    /**
     * Gives rank i the combination of the send buffers of ranks 0 to i - 1. Rank 0's receive buffer is not looked at.
     */
    @MpiCall("MPI_Exscan")
    default void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        exScan(CallForm.BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return exScan(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return exScan(CallForm.NON_BLOCKING, sendbuf, recvbuf, count, type, op);
    }

    /** Sets up {@link #exScan(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) exScan(CallForm.PERSISTENT, sendbuf, recvbuf, count, type, op);
    }

    /** Replaces rank i's buffer with the combination of those of ranks 0 to i - 1. Rank 0's stays as it is. */
    @MpiCall("MPI_Exscan")
    default void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        exScan(CallForm.BLOCKING, null, buf, count, type, op);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** The same, on NIO buffers. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, null, buf, count, type, op);
    }

    /** Sets up {@link #exScan(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) exScan(CallForm.PERSISTENT, null, buf, count, type, op);
    }

    private Request scan(
            CallForm form, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, PartialReductionCalls.scan(comm, sendbuf, recvbuf, count, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private Request exScan(
            CallForm form, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, PartialReductionCalls.exScan(comm, sendbuf, recvbuf, count, type, op));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
