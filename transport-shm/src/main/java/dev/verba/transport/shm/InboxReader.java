package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.transport.FrameSink;

/**
 * Reads the queue that all writers share, and waits for none of them. A cell that is claimed but unpublished while a later
 * one is ready becomes a gap: the reader {@link Pins pins} its memory, goes on, and delivers it if it is ever published.
 */
final class InboxReader {
    /** Looking at the tail takes a cache line from the writers, and most claims are published in a moment. */
    private static final int IDLE_POLLS_PER_LOOK = 64;

    private final long queue;
    private final QueueReader reader;

    // Each gap's position and blocks of the pool, oldest first.
    private final long[] gapPositions = new long[Queue.CELLS];
    private final long[] gapBlocks = new long[Queue.CELLS];
    private int gaps;

    /** A cell stays pinned until the reader next passes it, so that it knows in which laps writers leave it out. */
    private int pinnedCells;

    private int idlePolls;

    InboxReader(long queue, int[] ranksOfWriters, boolean wipes, LaneNotices notices) {
        this.queue = queue;
        this.reader = new QueueReader(queue, ranksOfWriters, wipes, notices);
    }

    /** Delivers one frame at most. {@return the work done} */
    int poll(FrameSink sink) {
        if ((pinnedCells == 0 ? reader.poll(sink) : pollAmongGaps(sink)) > 0) {
            idlePolls = 0;
            return 1;
        }
        return (++idlePolls & (IDLE_POLLS_PER_LOOK - 1)) == 0 ? passUnpublished() : 0;
    }

    long head() {
        return reader.head();
    }

    private int pollAmongGaps(FrameSink sink) {
        long head = reader.head();
        boolean leftOut = Pins.hasCell(queue, head);
        // A writer publishes a gap before its next frame, so looking in this order keeps its frames in theirs.
        boolean ready = !leftOut && Queue.isFresh(wordAt(head), head);
        for (int gap = 0; gap < gaps; gap++) {
            long word = wordAt(gapPositions[gap]);
            if (Queue.isFresh(word, gapPositions[gap])) {
                try {
                    reader.deliver(gapPositions[gap], word, sink);
                } finally {
                    closeGap(gap);
                }
                return 1;
            }
        }
        if (leftOut && Queue.cells(head) != tailCells()) {
            passPinned();
            return 1;
        }
        return ready ? reader.poll(sink) : 0;
    }

    /** Moves on to the first published cell, if there is one. */
    private int passUnpublished() {
        long head = reader.head();
        int tailCells = tailCells();
        for (long next = head; Queue.cells(next) != tailCells; next = Queue.after(next, Queue.NO_FRAME)) {
            long word = wordAt(next);
            if (Queue.isFresh(word, next) && !Pins.hasCell(queue, next)) {
                int poolEnd = Queue.poolStart(Queue.end(next, word), Queue.frameBytes(word));
                passUntil(next, Pins.blocks(Queue.poolBytes(head), poolEnd));
                return 1;
            }
        }
        return 0;
    }

    private void passUntil(long position, long blocks) {
        while (reader.head() != position) {
            if (Pins.hasCell(queue, reader.head())) {
                passPinned();
            } else {
                gapPositions[gaps] = reader.head();
                gapBlocks[gaps++] = blocks;
                pinBlocks();
                Pins.flipCell(queue, reader.head());
                pinnedCells++;
                reader.skip();
            }
        }
    }

    private void passPinned() {
        long head = reader.head();
        long cell = Queue.cell(queue, head);
        if (!isGap(cell)) {
            // The word may be so many laps old that it would look fresh in the next.
            putLongRelease(cell, Queue.word(Queue.after(head, Queue.NO_FRAME), 0, Queue.NO_FRAME));
            Pins.flipCell(queue, head);
            pinnedCells--;
        }
        reader.skip();
    }

    private boolean isGap(long cell) {
        for (int gap = 0; gap < gaps; gap++) {
            if (Queue.cell(queue, gapPositions[gap]) == cell) {
                return true;
            }
        }
        return false;
    }

    private void closeGap(int gap) {
        gaps--;
        System.arraycopy(gapPositions, gap + 1, gapPositions, gap, gaps - gap);
        System.arraycopy(gapBlocks, gap + 1, gapBlocks, gap, gaps - gap);
        pinBlocks();
    }

    private void pinBlocks() {
        long blocks = 0;
        for (int gap = 0; gap < gaps; gap++) {
            blocks |= gapBlocks[gap];
        }
        Pins.setBlocks(queue, blocks);
    }

    private long wordAt(long position) {
        return getLongAcquire(Queue.cell(queue, position));
    }

    private int tailCells() {
        return Queue.cells(getLongAcquire(queue + Queue.TAIL));
    }
}
