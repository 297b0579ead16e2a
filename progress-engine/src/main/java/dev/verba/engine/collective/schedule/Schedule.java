package dev.verba.engine.collective.schedule;

/**
 * One rank's steps in a collective, for any size and any buffers. A segmented schedule is run again and again, on one
 * segment of the data at a time, which bounds its scratch memory and keeps its data in the cache.
 *
 * @param oddSteps the steps of every second segment, which may be the same
 * @param parts if positive, input and output are vectors, and each segment is cut into so many near-equal blocks; if 0,
 *     they are rows of blocks, one for each rank, and a segment is the same stretch of every block
 * @param scratchBlocks how many blocks of scratch memory the steps use
 * @param width 0 if it is not segmented; else at least 1, and the most vectors or blocks of a row that a rank has in scratch memory
 * @param movesShare whether this rank's share of the input is copied to the output after the last segment
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or changed, and every call walks it.
public record Schedule(
        Shape shape, Step[] steps, Step[] oddSteps, int parts, int scratchBlocks, long width, boolean movesShare) {
    public Step[] stepsOf(int segment) {
        return (segment & 1) == 0 ? steps : oddSteps;
    }

    @SuppressWarnings("ReferenceEquality") // The planner gives the same array if it can.
    public boolean alternates() {
        return steps != oddSteps;
    }
}
