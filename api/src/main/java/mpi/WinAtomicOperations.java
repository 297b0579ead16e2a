package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Updates of another rank's part of a window. Each element changes atomically, and one rank's updates take effect in the
 * order of its calls. Units and buffers are as in {@link WinTransferOperations}. The operation is a predefined one.
 */
public sealed interface WinAtomicOperations permits Win {
    /** Starts combining items into the target's part. */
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
        accesses().accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, false);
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
        accesses().accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, false);
    }

    /** Does what {@code accumulate} does. {@return a request that completes when this rank's buffers are free} */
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
                .accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, true);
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
                .accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, true);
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
                        orgCount,
                        orgType,
                        result,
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
                        orgCount,
                        orgType,
                        result,
                        resultCount,
                        resultType,
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        op,
                        false);
    }

    /** Does what {@code getAccumulate} does. {@return a request that completes when this rank's buffers are free} */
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
                        orgCount,
                        orgType,
                        result,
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
                        orgCount,
                        orgType,
                        result,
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
        accesses().getAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op, false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Fetch_and_op")
    default void fetchAndOp(
            @Nullable Buffer origin, @Nullable Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        accesses().getAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op, false);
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
        accesses().compareAndSwap(origin, compare, result, type, targetRank, targetDisp);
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
        accesses().compareAndSwap(origin, compare, result, type, targetRank, targetDisp);
    }

    private WinAccesses accesses() {
        return ((Win) this).state().accesses;
    }
}
