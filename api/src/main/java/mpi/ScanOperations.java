package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.valueType;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The reductions in which each rank gets the combination of the ranks up to it. See {@link CollectiveOperations}. */
public sealed interface ScanOperations permits Intracomm {
    /** Gives rank i the combination of the send buffers of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        scan(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return scan(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** The same as {@link #iScan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return scan(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Sets up {@link #scan(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Replaces rank i's buffer with the combination of those of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        scan(CallForm.BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** The same as {@link #iScan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Sets up {@link #scan(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, null, 0, buf, 0, count, type, op);
    }

    /**
     * Gives rank i the combination of the send buffers of ranks 0 to i - 1. Rank 0's receive buffer is not looked at.
     */
    @MpiCall("MPI_Exscan")
    default void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        exScan(CallForm.BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return exScan(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** The same as {@link #iExScan(Object, Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return exScan(CallForm.NON_BLOCKING, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Sets up {@link #exScan(Object, Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) exScan(CallForm.PERSISTENT, sendbuf, 0, recvbuf, 0, count, type, op);
    }

    /** Replaces rank i's buffer with the combination of those of ranks 0 to i - 1. Rank 0's stays as it is. */
    @MpiCall("MPI_Exscan")
    default void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        exScan(CallForm.BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** The same as {@link #iExScan(Object, int, Datatype, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, null, 0, buf, 0, count, type, op);
    }

    /** Sets up {@link #exScan(Object, int, Datatype, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(@Nullable Object buf, int count, Datatype type, Op op, @Nullable Info info)
            throws MPIException {
        return (Prequest) exScan(CallForm.PERSISTENT, null, 0, buf, 0, count, type, op);
    }

    /** Gives rank i the combination of the send spans of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        scan(CallForm.BLOCKING, sendbuf, recvbuf, op);
    }

    /** Starts {@link #scan(Span, Span, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(Span sendbuf, Span recvbuf, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, sendbuf, recvbuf, op);
    }

    /** Sets up {@link #scan(Span, Span, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(Span sendbuf, Span recvbuf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, sendbuf, recvbuf, op);
    }

    /** Replaces rank i's span with the combination of those of ranks 0 to i. */
    @MpiCall("MPI_Scan")
    default void scan(Span buf, Op op) throws MPIException {
        scan(CallForm.BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Starts {@link #scan(Span, Op)}. */
    @MpiCall("MPI_Iscan")
    default Request iScan(Span buf, Op op) throws MPIException {
        return scan(CallForm.NON_BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Sets up {@link #scan(Span, Op)} to be started many times. */
    @MpiCall("MPI_Scan_init")
    default Prequest scanInit(Span buf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) scan(CallForm.PERSISTENT, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Gives rank i the combination of the send spans of ranks 0 to i - 1. Rank 0's receive span is not looked at. */
    @MpiCall("MPI_Exscan")
    default void exScan(Span sendbuf, @Nullable Span recvbuf, Op op) throws MPIException {
        exScan(CallForm.BLOCKING, sendbuf, recvbuf, op);
    }

    /** Starts {@link #exScan(Span, Span, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(Span sendbuf, @Nullable Span recvbuf, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, sendbuf, recvbuf, op);
    }

    /** Sets up {@link #exScan(Span, Span, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(Span sendbuf, @Nullable Span recvbuf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest) exScan(CallForm.PERSISTENT, sendbuf, recvbuf, op);
    }

    /** Replaces rank i's span with the combination of those of ranks 0 to i - 1. Rank 0's stays as it is. */
    @MpiCall("MPI_Exscan")
    default void exScan(Span buf, Op op) throws MPIException {
        exScan(CallForm.BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Starts {@link #exScan(Span, Op)}. */
    @MpiCall("MPI_Iexscan")
    default Request iExScan(Span buf, Op op) throws MPIException {
        return exScan(CallForm.NON_BLOCKING, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    /** Sets up {@link #exScan(Span, Op)} to be started many times. */
    @MpiCall("MPI_Exscan_init")
    default Prequest exScanInit(Span buf, Op op, @Nullable Info info) throws MPIException {
        return (Prequest)
                exScan(CallForm.PERSISTENT, null, 0, memory(buf), offset(buf), count(buf), valueType(buf), op);
    }

    private Request scan(CallForm form, Span sendbuf, Span recvbuf, Op op) {
        return scan(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.operandCount((Comm) this, sendbuf, recvbuf),
                valueType(sendbuf),
                op);
    }

    private Request exScan(CallForm form, Span sendbuf, @Nullable Span recvbuf, Op op) {
        return exScan(
                form,
                memory(sendbuf),
                offset(sendbuf),
                memory(recvbuf),
                offset(recvbuf),
                Spans.exclusiveCount((Comm) this, sendbuf, recvbuf),
                valueType(sendbuf),
                op);
    }

    private Request scan(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long count,
            Datatype type,
            Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm, PartialReductionCalls.scan(comm, sendbuf, sendOffset, recvbuf, recvOffset, count, type, op));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request exScan(
            CallForm form,
            @Nullable Object sendbuf,
            long sendOffset,
            @Nullable Object recvbuf,
            long recvOffset,
            long count,
            Datatype type,
            Op op) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(
                    comm,
                    PartialReductionCalls.exScan(comm, sendbuf, sendOffset, recvbuf, recvOffset, count, type, op));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
