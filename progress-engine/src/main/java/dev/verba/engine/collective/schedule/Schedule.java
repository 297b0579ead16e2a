package dev.verba.engine.collective.schedule;

/**
 * One rank's steps in a collective, for any size and any buffers. A segmented schedule is run again and again, on one
 * segment of the data at a time, which bounds its scratch memory and keeps its data in the cache.
 *
 * @param parts if positive, input and output are vectors, and each segment is cut into so many near-equal blocks; if 0,
 *     they are rows of blocks, one for each rank, and a segment is the same stretch of every block
 * @param scratchBlocks how many blocks of scratch memory the steps use
 * @param width 0 if it is not segmented; for rows, the most blocks of scratch memory that any rank uses, at least 1
 * @param movesShare whether this rank's share of the input is copied to the output after the last segment
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or changed, and every call walks it.
public record Schedule(Step[] steps, int parts, int scratchBlocks, long width, boolean movesShare) {}
