package dev.verba.datatype.kernel;

import dev.verba.datatype.storage.BufferRegion;

/** One commutative operation on one type of number. Stateless. Addresses may be unaligned, and may coincide. */
public abstract class Kernel {
    /** Sets {@code target[i] = incoming[i] op local[i]} on packed off-heap data. */
    public abstract void combine(long incoming, long local, long target, long bytes);

    /** The same on contiguous memory of which some is an array, if it has a loop for them. Otherwise returns false, having done nothing. */
    public boolean tryCombineArrays(
            long incoming, BufferRegion local, long localOffset, BufferRegion target, long targetOffset, long bytes) {
        return false;
    }
}
