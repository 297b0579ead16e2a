package mpi;

import dev.verba.api.hook.MpiCall;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls that pack data into bytes, and unpack it. Packed data has no header and no padding. Positions
 * and sizes are in bytes.
 */
public sealed interface PackOperations permits Comm {
    /** Packs items at a position. Returns the position after them. */
    @MpiCall("MPI_Pack")
    default int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return (int) pack(inbuf, (long) incount, type, outbuf, (long) position);
    }

    /** Packs items into a {@code byte[]}, a {@code ByteBuffer} or a segment. Returns the position after them. */
    @MpiCall("MPI_Pack")
    default long pack(@Nullable Object inbuf, long incount, Datatype type, Object outbuf, long position)
            throws MPIException {
        return packInto(new Span(inbuf, 0, incount, type), outbuf, position);
    }

    /** Packs one span into the bytes of another, at a position. Returns the position after the items. */
    @MpiCall("MPI_Pack")
    default long pack(Span inbuf, Span outbuf, long position) throws MPIException {
        return packInto(inbuf, outbuf, position);
    }

    private long packInto(Span inbuf, Object outbuf, long position) {
        return ((Comm) this).answer(_ -> Packing.NATIVE.pack(inbuf, outbuf, position));
    }

    /** Unpacks items from a position. Returns the position after them. */
    @MpiCall("MPI_Unpack")
    default int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return (int) unpack(inbuf, (long) position, outbuf, (long) outcount, type);
    }

    /** Unpacks items from a {@code byte[]}, a {@code ByteBuffer} or a segment. Returns the position after them. */
    @MpiCall("MPI_Unpack")
    default long unpack(Object inbuf, long position, @Nullable Object outbuf, long outcount, Datatype type)
            throws MPIException {
        return unpackFrom(inbuf, position, new Span(outbuf, 0, outcount, type));
    }

    /** Fills a span from the bytes of another, from a position. Returns the position after the items. */
    @MpiCall("MPI_Unpack")
    default long unpack(Span inbuf, long position, Span outbuf) throws MPIException {
        return unpackFrom(inbuf, position, outbuf);
    }

    private long unpackFrom(Object inbuf, long position, Span outbuf) {
        return ((Comm) this).answer(_ -> Packing.NATIVE.unpack(inbuf, position, outbuf));
    }

    /** {@return the exact bytes that so many items take, or {@link MPI#UNDEFINED} if an int cannot hold that} */
    @MpiCall("MPI_Pack_size")
    default int packSize(int incount, Datatype type) throws MPIException {
        return DatatypeCalls.narrow(packSize((long) incount, type));
    }

    /** {@return the exact bytes that so many items take} */
    @MpiCall("MPI_Pack_size")
    default long packSize(long incount, Datatype type) throws MPIException {
        return ((Comm) this).answer(_ -> Packing.NATIVE.size(incount, type));
    }
}
