package mpi;

import dev.verba.api.hook.MadeOfCalls;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/** Receiving an array whose length the receiver does not know. Any threads may do so at once, with any wildcards. */
@MadeOfCalls
public sealed interface WholeMessageOperations permits Comm {
    /**
     * {@return a new array that holds just the next message, by {@code MPI_Mprobe} and {@code MPI_Mrecv}} A message that is
     * no whole number of elements is dropped, as {@link MPI#ERR_COUNT}.
     *
     * @param arrayType an array of primitives or of {@linkplain RecordArray records}, such as {@code double[].class}
     */
    default <A> A recvArray(Class<A> arrayType, int source, int tag) throws MPIException {
        return recvArrayStatus(arrayType, source, tag).value();
    }

    /** {@return what {@link #recvArray} would, with the status of its {@code MPI_Mrecv}} */
    default <A> Received<A> recvArrayStatus(Class<A> arrayType, int source, int tag) throws MPIException {
        Comm comm = (Comm) this;
        try {
            Class<?> element = elementOf(arrayType);
            long itemBytes = Datatype.typeOf(NewArrays.typeOf(element)).size();
            Message message = new Message();
            Status status = message.mProbe(source, tag, comm);
            long length = status.bytes() / itemBytes;
            if (status.bytes() % itemBytes != 0 || length > NewArrays.maxLength(element)) {
                message.close();
                throw new Mistake(
                        MPI.ERR_COUNT,
                        "The message from rank " + status.getSource() + " with tag " + status.getTag() + " has "
                                + status.bytes() + " bytes, which is no " + arrayType.getSimpleName() + " of "
                                + itemBytes
                                + "-byte elements and a length up to " + NewArrays.maxLength(element)
                                + ". Name the type that is sent, and receive a longer message into a segment.");
            }
            return new Received<>(arrayType.cast(NewArrays.receive(message, element, (int) length)), status);
        } catch (RuntimeException | Error e) {
            throw comm.state().raise(e);
        }
    }

    private static Class<?> elementOf(@Nullable Class<?> arrayType) {
        Class<?> element = arrayType == null ? null : arrayType.componentType();
        if (element == null || !(element.isPrimitive() || element.isRecord())) {
            throw new Mistake(
                    MPI.ERR_TYPE,
                    "The array type is " + (arrayType == null ? null : arrayType.getTypeName())
                            + ". Name an array of primitives or records, such as double[].class, or use recvObject.");
        }
        return element;
    }
}
