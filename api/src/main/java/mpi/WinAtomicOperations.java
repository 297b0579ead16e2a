package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.valueType;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Updates of another rank's part of a window. Each element changes atomically, and one rank's updates take effect in the
 * order of its calls. Units and buffers are as in {@link WinTransferOperations}. The operation is a predefined one.
 */
public sealed interface WinAtomicOperations permits Win {
    /** Starts combining items into the target's part. The displacement is in the target's units. */
    @MpiCall("MPI_Accumulate")
    default void accumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accesses().accumulate(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Accumulate")
    default void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accesses().accumulate(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, false);
    }

    /** Does what {@code accumulate} does. Returns a request that completes when this rank's buffers are free. */
    @MpiCall("MPI_Raccumulate")
    default Request rAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return accesses()
                .accumulate(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, true);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Raccumulate")
    default Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return accesses()
                .accumulate(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, true);
    }

    /** Starts an accumulate that also fetches the old values. With {@link MPI#NO_OP} the origin is ignored. */
    @MpiCall("MPI_Get_accumulate")
    default void getAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            @Nullable Object result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accesses()
                .getAccumulate(
                        origin,
                        0,
                        orgCount,
                        orgType,
                        result,
                        0,
                        resultCount,
                        resultType,
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Get_accumulate")
    default void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accesses()
                .getAccumulate(
                        origin,
                        0,
                        orgCount,
                        orgType,
                        result,
                        0,
                        resultCount,
                        resultType,
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        false);
    }

    /** Does what {@code getAccumulate} does. Returns a request that completes when this rank's buffers are free. */
    @MpiCall("MPI_Rget_accumulate")
    default Request rGetAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            @Nullable Object result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return accesses()
                .getAccumulate(
                        origin,
                        0,
                        orgCount,
                        orgType,
                        result,
                        0,
                        resultCount,
                        resultType,
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        true);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Rget_accumulate")
    default Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return accesses()
                .getAccumulate(
                        origin,
                        0,
                        orgCount,
                        orgType,
                        result,
                        0,
                        resultCount,
                        resultType,
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        true);
    }

    /** Does what {@code getAccumulate} does, to one element. */
    @MpiCall("MPI_Fetch_and_op")
    default void fetchAndOp(
            @Nullable Object origin, @Nullable Object result, Datatype type, int targetRank, long targetDisp, Op op)
            throws MPIException {
        accesses().getAccumulate(origin, 0, 1, type, result, 0, 1, type, targetRank, targetDisp, 1, type, op, false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Fetch_and_op")
    default void fetchAndOp(
            @Nullable Buffer origin, @Nullable Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        accesses().getAccumulate(origin, 0, 1, type, result, 0, 1, type, targetRank, targetDisp, 1, type, op, false);
    }

    /** Starts fetching one element, and replacing it with {@code origin} if it has the bits of {@code compare}. */
    @MpiCall("MPI_Compare_and_swap")
    default void compareAndSwap(
            @Nullable Object origin,
            @Nullable Object compare,
            @Nullable Object result,
            Datatype type,
            int targetRank,
            long targetDisp)
            throws MPIException {
        accesses().compareAndSwap(origin, 0, compare, 0, result, 0, type, targetRank, targetDisp);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Compare_and_swap")
    default void compareAndSwap(
            @Nullable Buffer origin,
            @Nullable Buffer compare,
            @Nullable Buffer result,
            Datatype type,
            int targetRank,
            int targetDisp)
            throws MPIException {
        accesses().compareAndSwap(origin, 0, compare, 0, result, 0, type, targetRank, targetDisp);
    }

    /**
     * Starts combining a span into the target's part, where it has the same layout. The displacement is in the target's
     * units.
     */
    @MpiCall("MPI_Accumulate")
    default void accumulate(Span origin, int targetRank, long targetDisp, Op op) throws MPIException {
        accumulate(origin, targetRank, targetDisp, count(origin), valueType(origin), op, false);
    }

    /** Does what {@link #accumulate(Span, int, long, Op)} does, where the target's items have a layout of their own. */
    @MpiCall("MPI_Accumulate")
    default void accumulate(Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType, Op op)
            throws MPIException {
        accumulate(origin, targetRank, targetDisp, targetCount, targetType, op, false);
    }

    /**
     * Does what {@link #accumulate(Span, int, long, Op)} does. Returns a request that completes when this rank's spans
     * are free.
     */
    @MpiCall("MPI_Raccumulate")
    default Request rAccumulate(Span origin, int targetRank, long targetDisp, Op op) throws MPIException {
        return accumulate(origin, targetRank, targetDisp, count(origin), valueType(origin), op, true);
    }

    /**
     * Does what {@link #accumulate(Span, int, long, long, Datatype, Op)} does. Returns a request that completes when
     * this rank's spans are free.
     */
    @MpiCall("MPI_Raccumulate")
    default Request rAccumulate(
            Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType, Op op)
            throws MPIException {
        return accumulate(origin, targetRank, targetDisp, targetCount, targetType, op, true);
    }

    /**
     * Starts an accumulate that also fetches the old values, which at the target have the result's layout. With {@link
     * MPI#NO_OP} the origin is ignored.
     */
    @MpiCall("MPI_Get_accumulate")
    default void getAccumulate(@Nullable Span origin, Span result, int targetRank, long targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, result, targetRank, targetDisp, count(result), valueType(result), op, false);
    }

    /**
     * Does what {@link #getAccumulate(Span, Span, int, long, Op)} does, where the target's items have a layout of their
     * own.
     */
    @MpiCall("MPI_Get_accumulate")
    default void getAccumulate(
            @Nullable Span origin,
            Span result,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        getAccumulate(origin, result, targetRank, targetDisp, targetCount, targetType, op, false);
    }

    /**
     * Does what {@link #getAccumulate(Span, Span, int, long, Op)} does. Returns a request that completes when this
     * rank's spans are free.
     */
    @MpiCall("MPI_Rget_accumulate")
    default Request rGetAccumulate(@Nullable Span origin, Span result, int targetRank, long targetDisp, Op op)
            throws MPIException {
        return getAccumulate(origin, result, targetRank, targetDisp, count(result), valueType(result), op, true);
    }

    /**
     * Does what {@link #getAccumulate(Span, Span, int, long, long, Datatype, Op)} does. Returns a request that
     * completes when this rank's spans are free.
     */
    @MpiCall("MPI_Rget_accumulate")
    default Request rGetAccumulate(
            @Nullable Span origin,
            Span result,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return getAccumulate(origin, result, targetRank, targetDisp, targetCount, targetType, op, true);
    }

    /** Does what {@code getAccumulate} does, with spans of one element. */
    @MpiCall("MPI_Fetch_and_op")
    default void fetchAndOp(@Nullable Span origin, Span result, int targetRank, long targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, result, targetRank, targetDisp, 1, valueType(result), op, false);
    }

    /** Starts fetching one element, and replacing it with {@code origin} if it has the bits of {@code compare}. */
    @MpiCall("MPI_Compare_and_swap")
    default void compareAndSwap(Span origin, Span compare, Span result, int targetRank, long targetDisp)
            throws MPIException {
        accesses()
                .compareAndSwap(
                        memory(origin),
                        offset(origin),
                        memory(compare),
                        offset(compare),
                        memory(result),
                        offset(result),
                        accesses().typeOfSingles(origin, compare, result),
                        targetRank,
                        targetDisp);
    }

    private Request accumulate(
            Span origin,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op,
            boolean requested) {
        return accesses()
                .accumulate(
                        memory(origin),
                        offset(origin),
                        count(origin),
                        valueType(origin),
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        requested);
    }

    private Request getAccumulate(
            @Nullable Span origin,
            Span result,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op,
            boolean requested) {
        return accesses()
                .getAccumulate(
                        memory(origin),
                        offset(origin),
                        count(origin),
                        valueType(origin),
                        memory(result),
                        offset(result),
                        count(result),
                        valueType(result),
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        requested);
    }

    private WinAccesses accesses() {
        return ((Win) this).state().accesses;
    }
}
