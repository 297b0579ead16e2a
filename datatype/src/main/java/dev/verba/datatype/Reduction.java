package dev.verba.datatype;

/** An operation that combines packed data, straight out of an arriving frame, with local data. */
public interface Reduction {
    /** {@return the packed bytes of one element} Data may be cut only at multiples of this. */
    int unitBytes();

    boolean isCommutative();

    /**
     * Sets {@code target[i] = incoming[i] op local[i]}, with the operands swapped unless {@code incomingIsLeft}, and advances
     * both cursors. Gaps in the target stay untouched, and so does all of it once either cursor's memory is freed.
     *
     * @param incoming the address of packed data, which may be unaligned
     * @param local another object than {@code target}; it covers either the very same bytes or none of them
     * @param bytes a multiple of {@link #unitBytes}
     */
    void combine(long incoming, boolean incomingIsLeft, Cursor local, Cursor target, long bytes);
}
