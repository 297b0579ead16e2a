package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Copying to and from another rank's part of a window. A displacement counts that rank's units. This rank's buffer may
 * be an array, an NIO buffer or a segment, and is in use until a flush or the end of the epoch.
 */
public sealed interface WinTransferOperations permits Win {
    /** Starts copying items into the target's part. The displacement is in the target's units. */
    @MpiCall("MPI_Put")
    default void put(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        accesses().put(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Put")
    default void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        accesses().put(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, false);
    }

    /** Does what {@code put} does. Returns a request that completes when this rank's buffers are free. */
    @MpiCall("MPI_Rput")
    default Request rPut(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return accesses().put(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, true);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Rput")
    default Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return accesses().put(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, true);
    }

    /** Starts copying items out of the target's part. The displacement is in the target's units. */
    @MpiCall("MPI_Get")
    default void get(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        accesses().get(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, false);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Get")
    default void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        accesses().get(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, false);
    }

    /** Does what {@code get} does. Returns a request that completes when this rank's buffers are free. */
    @MpiCall("MPI_Rget")
    default Request rGet(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            long targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return accesses().get(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, true);
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Rget")
    default Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return accesses().get(origin, 0, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, true);
    }

    /**
     * Starts copying a span into the target's part, where it has the same layout. The displacement is in the target's
     * units.
     */
    @MpiCall("MPI_Put")
    default void put(Span origin, int targetRank, long targetDisp) throws MPIException {
        put(origin, targetRank, targetDisp, count(origin), type(origin), false);
    }

    /** Does what {@link #put(Span, int, long)} does, where the target's items have a layout of their own. */
    @MpiCall("MPI_Put")
    default void put(Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType)
            throws MPIException {
        put(origin, targetRank, targetDisp, targetCount, targetType, false);
    }

    /**
     * Does what {@link #put(Span, int, long)} does. Returns a request that completes when this rank's spans are free.
     */
    @MpiCall("MPI_Rput")
    default Request rPut(Span origin, int targetRank, long targetDisp) throws MPIException {
        return put(origin, targetRank, targetDisp, count(origin), type(origin), true);
    }

    /**
     * Does what {@link #put(Span, int, long, long, Datatype)} does. Returns a request that completes when this rank's
     * spans are free.
     */
    @MpiCall("MPI_Rput")
    default Request rPut(Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType)
            throws MPIException {
        return put(origin, targetRank, targetDisp, targetCount, targetType, true);
    }

    /**
     * Starts filling a span from the target's part, where it has the same layout. The displacement is in the target's
     * units.
     */
    @MpiCall("MPI_Get")
    default void get(Span origin, int targetRank, long targetDisp) throws MPIException {
        get(origin, targetRank, targetDisp, count(origin), type(origin), false);
    }

    /** Does what {@link #get(Span, int, long)} does, where the target's items have a layout of their own. */
    @MpiCall("MPI_Get")
    default void get(Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType)
            throws MPIException {
        get(origin, targetRank, targetDisp, targetCount, targetType, false);
    }

    /**
     * Does what {@link #get(Span, int, long)} does. Returns a request that completes when this rank's spans are free.
     */
    @MpiCall("MPI_Rget")
    default Request rGet(Span origin, int targetRank, long targetDisp) throws MPIException {
        return get(origin, targetRank, targetDisp, count(origin), type(origin), true);
    }

    /**
     * Does what {@link #get(Span, int, long, long, Datatype)} does. Returns a request that completes when this rank's
     * spans are free.
     */
    @MpiCall("MPI_Rget")
    default Request rGet(Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType)
            throws MPIException {
        return get(origin, targetRank, targetDisp, targetCount, targetType, true);
    }

    private Request put(
            Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType, boolean requested) {
        return accesses()
                .put(
                        memory(origin),
                        offset(origin),
                        count(origin),
                        type(origin),
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        requested);
    }

    private Request get(
            Span origin, int targetRank, long targetDisp, long targetCount, Datatype targetType, boolean requested) {
        return accesses()
                .get(
                        memory(origin),
                        offset(origin),
                        count(origin),
                        type(origin),
                        targetRank,
                        targetDisp,
                        targetCount,
                        targetType,
                        requested);
    }

    private WinAccesses accesses() {
        return ((Win) this).state().accesses;
    }
}
