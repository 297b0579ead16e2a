package dev.verba.datatype.storage;

import java.lang.foreign.MemorySegment;

/**
 * Memory that only a segment can reach.
 *
 * @param owner the user's buffer or segment
 * @param memory starts at a whole element
 * @param swapBytes the size of the elements whose bytes are stored in reverse, or 1 if none are
 */
record StorageView(Object owner, MemorySegment memory, int swapBytes) {}
