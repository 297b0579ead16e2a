package mpi.tool;

import mpi.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a {@link Communication}. It is one block of items or, where a collective has different data for each
 * rank or neighbour, one block for each. In a call that works in place, both directions name the same buffer.
 */
public interface Transfer {
    /** {@return the array, NIO buffer or segment} For a {@code Span} it is its memory; an array of spans stays one. */
    @Nullable
    Object buffer();

    /** {@return the bytes from the buffer's index 0 to where the call's data or displacements begin} */
    long offsetBytes();

    /** {@return the number of items in all blocks} */
    long count();

    /** {@return the items' datatype} Where each block has its own, it is the first's. */
    Datatype type();

    /** {@return the bytes of data in all blocks, without gaps} What goes to or from {@code MPI.PROC_NULL} counts as 0. */
    long bytes();

    /** {@return the number of blocks} */
    int blocks();

    /**
     * {@return the number of items in one block}
     *
     * @param block from 0
     */
    long count(int block);

    /**
     * {@return the datatype of one block}
     *
     * @param block from 0
     */
    Datatype type(int block);

    /** {@return the destination, source or target as it was given, or {@code MPI.UNDEFINED} if there is none} */
    int peer();

    /** {@return {@link Communication#worldRank} of the peer} */
    int worldPeer();

    /** {@return the tag as it was given, or {@code MPI.UNDEFINED} if there is none} */
    int tag();
}
