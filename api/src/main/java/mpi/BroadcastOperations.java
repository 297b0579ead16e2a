package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The barrier and the broadcast. See {@link CollectiveOperations}. */
public sealed interface BroadcastOperations permits CollectiveOperations {
    /** Returns once every rank has called it. */
    @MpiCall("MPI_Barrier")
    default void barrier() throws MPIException {
        barrier(CallForm.BLOCKING);
    }

    /** Starts {@link #barrier()}. */
    @MpiCall("MPI_Ibarrier")
    default Request iBarrier() throws MPIException {
        return barrier(CallForm.NON_BLOCKING);
    }

    /** Sets up {@link #barrier()} to be started many times. */
    @MpiCall("MPI_Barrier_init")
    default Prequest barrierInit(@Nullable Info info) throws MPIException {
        return (Prequest) barrier(CallForm.PERSISTENT);
    }

    /** Copies the root's buffer into every other rank's. */
    @MpiCall("MPI_Bcast")
    default void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        bcast(CallForm.BLOCKING, buf, 0, count, type, root);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Ibcast")
    default Request iBcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return bcast(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** The same as {@link #iBcast(Object, int, Datatype, int)}. */
    @MpiCall("MPI_Ibcast")
    default Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return bcast(CallForm.NON_BLOCKING, buf, 0, count, type, root);
    }

    /** Sets up {@link #bcast(Object, int, Datatype, int)} to be started many times. */
    @MpiCall("MPI_Bcast_init")
    default Prequest bcastInit(@Nullable Object buf, int count, Datatype type, int root, @Nullable Info info)
            throws MPIException {
        return (Prequest) bcast(CallForm.PERSISTENT, buf, 0, count, type, root);
    }

    /** Copies the root's span into every other rank's. */
    @MpiCall("MPI_Bcast")
    default void bcast(Span buf, int root) throws MPIException {
        bcast(CallForm.BLOCKING, memory(buf), offset(buf), count(buf), type(buf), root);
    }

    /** Starts {@link #bcast(Span, int)}. */
    @MpiCall("MPI_Ibcast")
    default Request iBcast(Span buf, int root) throws MPIException {
        return bcast(CallForm.NON_BLOCKING, memory(buf), offset(buf), count(buf), type(buf), root);
    }

    /** Sets up {@link #bcast(Span, int)} to be started many times. */
    @MpiCall("MPI_Bcast_init")
    default Prequest bcastInit(Span buf, int root, @Nullable Info info) throws MPIException {
        return (Prequest) bcast(CallForm.PERSISTENT, memory(buf), offset(buf), count(buf), type(buf), root);
    }

    private Request barrier(CallForm form) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.barrier(comm));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request bcast(CallForm form, @Nullable Object buf, long offset, long count, Datatype type, int root) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return form.apply(comm, CollectiveCalls.broadcast(comm, buf, offset, count, type, root));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
