package dev.verba.mpj;

import mpi.Internals;

/** What a receive got, or how a request completed. */
public class Status {
    public int source = Numbers.ANY;
    public int tag = Numbers.ANY;

    /** The request's place in its array, after one of the Any or Some calls; otherwise -1. */
    public int index = Numbers.UNDEFINED;

    /** The items of the receive's datatype; after a probe, the elements. */
    public int count;

    /** The array elements that the message has. */
    public int numEls;

    /** The objects that the message has. */
    public int numObj;

    private long bytes;
    private boolean cancelled;

    /** An empty status. */
    public Status() {}

    Status(int source, int tag, int elements, Base base) {
        this.source = source;
        this.tag = tag;
        bytes = (long) elements * base.bytes;
        numEls = elements;
        count = elements;
    }

    /** The status of a probe or a send. */
    Status(mpi.Status core) {
        int note = Internals.noteOf(core);
        source = Numbers.shownRank(core.getSource());
        tag = Numbers.shownTag(core.getTag());
        bytes = Internals.bytesOf(core);
        cancelled = Internals.isCancelled(core);
        numObj = Base.objectsInNote(note);
        numEls = numObj > 0 ? numObj : Base.inNote(note).elementsIn(bytes);
        count = numEls;
    }

    /** {@return the status of a receive} It refuses a message of another base type. */
    static Status of(mpi.Status core, Datatype type) {
        if (Internals.noteOf(core) == type.base.ordinal() && type.size == 1) {
            int elements = type.base.elementsIn(Internals.bytesOf(core));
            return new Status(core.getSource(), Numbers.shownTag(core.getTag()), elements, type.base);
        }
        Status status = new Status(core);
        status.receiveAs(Base.inNote(Internals.noteOf(core)), type);
        return status;
    }

    private void receiveAs(Base sent, Datatype type) {
        boolean packed =
                (sent == Base.PACKED || type.base == Base.PACKED) && sent != Base.OBJECT && type.base != Base.OBJECT;
        if (sent != type.base && bytes > 0 && !packed) {
            throw Errors.of(
                    mpi.MPI.ERR_TYPE,
                    "The message from rank " + source + " with tag " + tag + " has " + numEls + " " + sent
                            + ", but the receive is of " + type.base + ". Use the same base type at both ends.");
        }
        numEls = Get_elements(type);
        count = Get_count(type);
    }

    /** {@return how many items of the type the message has, or {@code UNDEFINED} if that is no whole number} */
    public int Get_count(Datatype type) throws MPIException {
        int elements = Get_elements(type);
        if (elements <= 0) {
            return elements;
        }
        return type.size > 0 && elements % type.size == 0 ? (int) (elements / type.size) : Numbers.UNDEFINED;
    }

    /** {@return how many elements of the type's base type the message has} */
    public int Get_elements(Datatype type) throws MPIException {
        Base base = Errors.given(type, "datatype").base;
        if (base == Base.OBJECT || numObj > 0) {
            return base == Base.OBJECT && (numObj > 0 || bytes == 0) ? numObj : Numbers.UNDEFINED;
        }
        long elements = bytes / base.bytes;
        return bytes % base.bytes == 0 && elements <= Integer.MAX_VALUE ? (int) elements : Numbers.UNDEFINED;
    }

    /** {@return whether the request was withdrawn before it could do its work} */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing: the garbage collector does the work. */
    public void free() {}
}
