package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.transport.FrameSink;

/**
 * One rank's end of two cells that a pair of ranks pass back and forth. Whoever has read a cell holds it, and sends its next
 * short frame there. The cache line has just come to its core, so an answer takes one transfer where a queue's cell takes two.
 *
 * <p>A sender uses them only while it has a lane, and each frame names its place among the lane's cells.
 *
 * <pre>
 * a word, in bits: | 8: the frame's length | 1: the sender's side | 23: its frames here so far | 32: its lane's cells so far |
 * </pre>
 */
final class ReplyCells {
    static final int BYTES = 2 * Queue.CELL_BYTES;

    private static final int LENGTH_SHIFT = 56;
    private static final long NAME = (1L << LENGTH_SHIFT) - 1;
    private static final int SIDE_SHIFT = 23;
    private static final int COUNT = (1 << SIDE_SHIFT) - 1;

    private final long cells;
    private final int peer;
    private final int side;

    /** A bit for each cell that this end holds. */
    private int held;

    /** The cell for the next frame, if any is held: the one read last. */
    private int next;

    private int sent;
    private int received;

    @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the loads.
    private long secondLines;

    /** One end has the side 0 and the other 1. Each starts with the cell of that number. */
    ReplyCells(long cells, int peer, int side) {
        this.cells = cells;
        this.peer = peer;
        this.side = side;
        held = 1 << side;
        next = side;
    }

    boolean hasRoomFor(int frameBytes) {
        return held != 0 && frameBytes <= Queue.MAX_SHORT_FRAME_BYTES;
    }

    /** {@return where the next frame goes} */
    long frame() {
        return Queue.shortFrame(cell(next));
    }

    /** Sends it, behind so many cells of the lane. A reader that sees this word, in {@link #poll}, also sees the frame. */
    void commit(int frameBytes, int laneCells) {
        putLongRelease(cell(next), (long) frameBytes << LENGTH_SHIFT | name(side, sent + 1, laneCells));
        sent++;
        held ^= 1 << next;
        next ^= 1;
    }

    /** Delivers the frame, if there is one, that comes next after so many cells of the lane. */
    boolean poll(int laneCells, FrameSink sink) {
        long due = name(side ^ 1, received + 1, laneCells);
        for (int awaited = ~held & 3; awaited != 0; awaited &= awaited - 1) {
            int index = ~awaited & 1;
            long word = getLongAcquire(cell(index));
            secondLines += Queue.loadSecondLine(cell(index));
            if ((word & NAME) == due) {
                received++;
                try {
                    sink.onFrame(peer, Queue.shortFrame(cell(index)), (int) (word >>> LENGTH_SHIFT));
                } finally {
                    held |= 1 << index;
                    next = index;
                }
                return true;
            }
        }
        return false;
    }

    private long cell(int index) {
        return cells + (long) index * Queue.CELL_BYTES;
    }

    private static long name(int senderSide, int count, int laneCells) {
        return (long) (senderSide << SIDE_SHIFT | (count & COUNT)) << 32 | Integer.toUnsignedLong(laneCells);
    }
}
