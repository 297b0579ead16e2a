package dev.verba.engine.comm;

/**
 * The ranks with which a rank of a topology exchanges blocks, in the order of those blocks. Either may hold PROC_NULL.
 *
 * @param cartesian whether blocks 2d and 2d + 1 are the lower and upper side of dimension d, so that what is sent to one
 *     side arrives from the other, even where both are the same rank
 */
@SuppressWarnings("ArrayRecordComponent")
public record Neighbours(int[] sources, int[] destinations, boolean cartesian) {}
