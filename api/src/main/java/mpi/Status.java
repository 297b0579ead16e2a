package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;

/** What a receive got, or how a request completed. */
public final class Status {
    private static final int MAX_ELEMENT_BYTES = 32;
    private static final long MAX_ELEMENTS = Long.MAX_VALUE / MAX_ELEMENT_BYTES;

    private int source;
    private int tag;
    private long bytes;
    private int error;
    int index;
    boolean cancelled;

    /** The {@link Datatype#note} of the sender's datatype. */
    int note;

    Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    long bytes() {
        return bytes;
    }

    /** {@return the rank that sent the message, which is {@code MPI_SOURCE}} */
    public int getSource() {
        return source;
    }

    /** {@return the message's tag, which is {@code MPI_TAG}} */
    public int getTag() {
        return tag;
    }

    /** {@return {@code MPI_ERROR}} It is {@link MPI#SUCCESS} unless {@link #setError} was called: a failed request throws. */
    public int getError() {
        return error;
    }

    /** Makes {@link #getSource} give that rank. */
    @MpiCall("MPI_Status_set_source")
    public void setSource(int source) {
        this.source = source;
    }

    /** Makes {@link #getTag} give that tag. */
    @MpiCall("MPI_Status_set_tag")
    public void setTag(int tag) {
        this.tag = tag;
    }

    /** Makes {@link #getError} give that code. */
    @MpiCall("MPI_Status_set_error")
    public void setError(int error) {
        this.error = error;
    }

    /** {@return the request's place in its array, after one of the Any or Some calls; otherwise 0} */
    public int getIndex() {
        return index;
    }

    /** {@return how many items of the type arrived, or {@link MPI#UNDEFINED} if that is no whole {@code int}} */
    @MpiCall("MPI_Get_count")
    public int getCount(Datatype datatype) throws MPIException {
        return narrow(getLongCount(datatype));
    }

    /** {@return how many items of the type arrived, or {@link MPI#UNDEFINED} if that is no whole number} */
    @MpiCall("MPI_Get_count")
    public long getLongCount(Datatype datatype) throws MPIException {
        long size = typeOf(datatype).size();
        if (size == 0) {
            return bytes == 0 ? 0 : MPI.UNDEFINED;
        }
        return bytes % size == 0 ? bytes / size : MPI.UNDEFINED;
    }

    /** {@return how many predefined elements arrived, or {@link MPI#UNDEFINED} if that is no whole {@code int}} */
    @MpiCall("MPI_Get_elements")
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(typeOf(datatype).elements(bytes));
    }

    /** {@return how many predefined elements arrived, or {@link MPI#UNDEFINED} if that is no whole number} */
    @MpiCall("MPI_Get_elements_x")
    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = typeOf(datatype).elements(bytes);
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    /** Makes {@link #getElements} give that count for that type. */
    @MpiCall("MPI_Status_set_elements")
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Makes {@link #getElementsX} give that count for that type. */
    @MpiCall("MPI_Status_set_elements_x")
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        Type type = typeOf(datatype);
        if (count == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_COUNT, "The count is null. Pass one."));
        }
        long elements = count.getCount();
        if (elements < 0 || (elements > 0 && type.size() == 0) || elements > MAX_ELEMENTS) {
            throw LocalRank.current()
                    .raise(new Mistake(
                            MPI.ERR_COUNT, "A message of " + type + " cannot have " + elements + " elements."));
        }
        bytes = bytesOf(elements, type);
    }

    /** {@return the length of the shortest message that holds so many elements} */
    private static long bytesOf(long elements, Type type) {
        long low = 0;
        long high = elements * MAX_ELEMENT_BYTES;
        while (low < high) {
            long middle = (low + high) >>> 1;
            long boundary = middle;
            while (type.elements(boundary) < 0) {
                boundary--;
            }
            if (type.elements(boundary) < elements) {
                low = middle + 1;
            } else {
                high = boundary;
            }
        }
        return low;
    }

    /** Makes {@link #isCancelled} give that answer. */
    @MpiCall("MPI_Status_set_cancelled")
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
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
