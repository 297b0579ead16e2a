package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Type;

/** What a receive got, or how a request completed. */
public final class Status {
    private final int source;
    private final int tag;
    private final long bytes;
    int error;
    int index;
    boolean cancelled;

    Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    /** {@return the rank that sent the message} */
    public int getSource() {
        return source;
    }

    /** {@return the message's tag} */
    public int getTag() {
        return tag;
    }

    /** {@return {@link MPI#SUCCESS}, or the class of the request's error} */
    public int getError() {
        return error;
    }

    /** {@return the request's place in its array, after one of the Any or Some calls; otherwise 0} */
    public int getIndex() {
        return index;
    }

    /** {@return how many items of the type arrived, or {@link MPI#UNDEFINED} if that is no whole {@code int}} */
    @MpiCall("MPI_Get_count")
    public int getCount(Datatype datatype) throws MPIException {
        long size = typeOf(datatype).size();
        if (size == 0) {
            return bytes == 0 ? 0 : MPI.UNDEFINED;
        }
        return bytes % size == 0 ? narrow(bytes / size) : MPI.UNDEFINED;
    }

    /** {@return how many predefined elements arrived, or {@link MPI#UNDEFINED} if that is no whole {@code int}} */
    @MpiCall("MPI_Get_elements")
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(typeOf(datatype).elements(bytes));
    }

    /** {@return whether the request was withdrawn before it could do its work} */
    @MpiCall("MPI_Test_cancelled")
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    private static Type typeOf(Datatype datatype) {
        try {
            return Datatype.typeOf(datatype);
        } catch (Mistake e) {
            throw LocalRank.current().raise(e);
        }
    }

    private static int narrow(long count) {
        return count >= 0 && count <= Integer.MAX_VALUE ? (int) count : MPI.UNDEFINED;
    }
}
