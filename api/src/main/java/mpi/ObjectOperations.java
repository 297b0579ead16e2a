package mpi;

import dev.verba.api.hook.MadeOfCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations on {@link java.io.Serializable} values, null included. They are far slower than those on spans.
 *
 * <p>The receiver names the {@code type} that it expects. An object may be made of that class, the classes that its fields
 * declare (type arguments too), their subclasses, and the JDK's strings, numbers, times and collections. Any other class is
 * refused before its code runs, unless it is among the {@code others}: a list of particles is {@code recvObject(List.class,
 * source, tag, Particle.class)}. The parameters {@code mpi_object_size_limit} (256 MiB) and {@code mpi_object_depth_limit}
 * (200) bound an object.
 *
 * <p>Every failure is {@link MPI#ERR_TYPE}. A value that cannot be serialised fails the call on its own rank and on each
 * rank that was to receive it, so none is left waiting and the communicator stays usable.
 */
@MadeOfCalls
public sealed interface ObjectOperations permits Comm {
    /** Sends a copy of an object, by {@code MPI_Send}. A large one waits for its receive. */
    default void sendObject(@Nullable Object value, int dest, int tag) throws MPIException {
        objects().send(value, dest, tag);
    }

    /** Starts sending a copy of an object as it is now, by {@code MPI_Isend}. Returns its request. */
    default Request iSendObject(@Nullable Object value, int dest, int tag) throws MPIException {
        return objects().startSend(value, dest, tag);
    }

    /** {@return the object in the next message, by {@code MPI_Mprobe} and {@code MPI_Mrecv}} From PROC_NULL it is null. */
    default <T> @Nullable T recvObject(Class<T> type, int source, int tag, Class<?>... others) throws MPIException {
        return recvObjectStatus(type, source, tag, others).value();
    }

    /** {@return what {@link #recvObject} would, with the status of its {@code MPI_Mrecv}} */
    default <T> Received<@Nullable T> recvObjectStatus(Class<T> type, int source, int tag, Class<?>... others)
            throws MPIException {
        return objects().receive(type, source, tag, others);
    }

    /** {@return the root's object, by {@code MPI_Bcast}} The root gets its own back, and the others may pass null. */
    default <T> @Nullable T bcastObject(@Nullable T value, Class<T> type, int root, Class<?>... others)
            throws MPIException {
        return objects().inStep(call -> call.broadcast(value, type, root, others));
    }

    /** {@return on the root copies of all ranks' objects in rank order, by {@code MPI_Gatherv}, and elsewhere null} */
    default <T> @Nullable List<@Nullable T> gatherObjects(
            @Nullable T value, Class<T> type, int root, Class<?>... others) throws MPIException {
        return objects().<@Nullable List<@Nullable T>>inStep(call -> call.gather(value, type, root, others));
    }

    /** {@return a copy of this rank's element of the root's list, by {@code MPI_Scatterv}} The others may pass null. */
    default <T> @Nullable T scatterObjects(
            @Nullable List<? extends @Nullable T> values, Class<T> type, int root, Class<?>... others)
            throws MPIException {
        return objects().inStep(call -> call.scatter(values, type, root, others));
    }

    /** {@return copies of all ranks' objects in rank order, by {@code MPI_Allgatherv}} */
    default <T> List<@Nullable T> allGatherObjects(@Nullable T value, Class<T> type, Class<?>... others)
            throws MPIException {
        return objects().<List<@Nullable T>>inStep(call -> call.allGather(value, type, others));
    }

    private ObjectCall objects() {
        return new ObjectCall((Comm) this);
    }
}
