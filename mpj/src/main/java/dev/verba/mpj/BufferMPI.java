package dev.verba.mpj;

/** Room for buffered sends, in FastMPJ. */
public final class BufferMPI {
    final long bytes;

    /** Room for so many items. */
    public BufferMPI(int count, Datatype type) {
        bytes = Packing.size(count, type);
    }
}
