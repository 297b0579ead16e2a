package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

/**
 * The parts of an inbox that its writers must go round, because an earlier claim may still write there: a bit for each
 * cell, and one for each 64th of the pool. Only the reader stores them, before it stores the head that frees those parts,
 * and writers load them after the head.
 */
final class Pins {
    private static final int BLOCK_BYTES = Queue.POOL_BYTES / Long.SIZE;

    private Pins() {}

    static boolean hasCell(long queue, long position) {
        return (getLongAcquire(cellBits(queue, position)) & 1L << position) != 0;
    }

    static void flipCell(long queue, long position) {
        long bits = cellBits(queue, position);
        putLongRelease(bits, getLongAcquire(bits) ^ 1L << position);
    }

    private static long cellBits(long queue, long position) {
        return queue + Queue.PINNED_CELLS + (position & (Queue.CELLS - 1)) / Long.SIZE * Long.BYTES;
    }

    static void setBlocks(long queue, long blocks) {
        putLongRelease(queue + Queue.PINNED_BLOCKS, blocks);
    }

    /** {@return the blocks that hold the pool's bytes between two counts} */
    static long blocks(int from, int to) {
        if (from == to) {
            return 0;
        }
        int count = Math.ceilDiv((from & (BLOCK_BYTES - 1)) + to - from, BLOCK_BYTES);
        return count >= Long.SIZE ? -1 : Long.rotateLeft((1L << count) - 1, Integer.divideUnsigned(from, BLOCK_BYTES));
    }

    /** {@return whether the frame that ends at that position would lie in a pinned block} */
    static boolean obstruct(long queue, long end, int frameBytes) {
        long pinned = frameBytes > Queue.MAX_SHORT_FRAME_BYTES ? getLongAcquire(queue + Queue.PINNED_BLOCKS) : 0;
        return pinned != 0 && (pinned & blocks(Queue.poolStart(end, frameBytes), Queue.poolBytes(end))) != 0;
    }

    /** {@return that position, moved on to the start of a block} */
    static long roundUp(long position) {
        return Queue.position(Queue.cells(position), (Queue.poolBytes(position) + BLOCK_BYTES - 1) & -BLOCK_BYTES);
    }
}
