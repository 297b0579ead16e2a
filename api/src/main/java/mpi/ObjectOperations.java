package mpi;

import dev.verba.api.hook.MadeOfCalls;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations on {@link java.io.Serializable} values, null included. The primitive arrays in an object travel straight from
 * the sender's into the receiver's, so an object may be as large as the heap.
 *
 * <p>The receiver names the {@code type} that it expects. An object may be made of that class, the classes that its fields
 * declare (type arguments too), their subclasses, the standard values and collections of Java, Kotlin and Scala, and
 * exceptions. It may have lambdas if one of those types is a functional interface. Any other class is refused before its
 * code runs, unless it is among the {@code others}, or the parameter {@code mpi_object_classes} admits it: a list of
 * particles is {@code recvObject(List.class, source, tag, Particle.class)}. See also {@link AnyClass} and {@link ObjectCodec}.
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

    /** Starts sending a copy of an object as it is now, by {@code MPI_Isend}, and so copies its arrays. Returns its request. */
    default Request iSendObject(@Nullable Object value, int dest, int tag) throws MPIException {
        return objects().startSend(value, dest, tag);
    }

    /** {@return the object in the next message, by {@code MPI_Recv}} From PROC_NULL it is null. */
    default <T> @Nullable T recvObject(Class<T> type, int source, int tag, Class<?>... others) throws MPIException {
        return recvObjectStatus(type, source, tag, others).value();
    }

    /** {@return what {@link #recvObject} would, with the status of its {@code MPI_Recv}} */
    default <T> Received<@Nullable T> recvObjectStatus(Class<T> type, int source, int tag, Class<?>... others)
            throws MPIException {
        return objects().receive(type, source, tag, others);
    }

    /** Starts receiving an object, by {@code MPI_Irecv}. Returns its request, which will hold the object. */
    default <T> ObjectRequest<T> iRecvObject(Class<? super T> type, int source, int tag, Class<?>... others)
            throws MPIException {
        return objects().startReceive(type, source, tag, others);
    }

    /** {@return the root's object, by {@code MPI_Bcast}} The root gets its own back, and the others may pass null. */
    default <T> @Nullable T bcastObject(@Nullable T value, Class<T> type, int root, Class<?>... others)
            throws MPIException {
        return objects().<@Nullable T>raising(call -> call.broadcast(value, type, root, others));
    }

    /** {@return on the root copies of all ranks' objects in rank order, by {@code MPI_Gatherv}, and elsewhere null} */
    default <T> @Nullable List<@Nullable T> gatherObjects(
            @Nullable T value, Class<T> type, int root, Class<?>... others) throws MPIException {
        List<@Nullable T> all = this.<T>collective(Route.GATHER, root, Collections.singletonList(value), type, others);
        return all.isEmpty() ? null : all;
    }

    /** {@return a copy of this rank's element of the root's list, by {@code MPI_Scatterv}} The others may pass null. */
    default <T> @Nullable T scatterObjects(
            @Nullable List<? extends @Nullable T> values, Class<T> type, int root, Class<?>... others)
            throws MPIException {
        List<@Nullable T> own = this.<T>collective(Route.SCATTER, root, values, type, others);
        return own.isEmpty() ? null : own.getFirst();
    }

    /** {@return copies of all ranks' objects in rank order, by {@code MPI_Allgatherv}} */
    default <T> List<@Nullable T> allGatherObjects(@Nullable T value, Class<T> type, Class<?>... others)
            throws MPIException {
        return this.<T>collective(Route.ALL_GATHER, Route.NO_ROOT, Collections.singletonList(value), type, others);
    }

    /** Sends element j of the list to rank j, by {@code MPI_Alltoallv}. Returns copies of what each rank has sent to this one. */
    default <T> List<@Nullable T> allToAllObjects(
            List<? extends @Nullable T> values, Class<? super T> type, Class<?>... others) throws MPIException {
        return this.<T>collective(Route.ALL_TO_ALL, Route.NO_ROOT, values, type, others);
    }

    private <T> List<@Nullable T> collective(
            Route route, int root, @Nullable List<?> values, Class<? super T> type, Class<?>[] others) {
        return objects().<List<@Nullable T>>raising(call -> call.collective(route, root, values, type, others));
    }

    private ObjectCall objects() {
        return new ObjectCall((Comm) this, true);
    }
}
