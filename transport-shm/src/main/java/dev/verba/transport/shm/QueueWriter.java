package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.compareAndSetLong;
import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putByte;
import static dev.verba.datatype.memory.NativeMemory.putLong;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.transport.Link;

/** One rank's way into one of a peer's queues: the inbox, which all share, or a lane of its own. */
final class QueueWriter {
    private static final int CELLS_FETCHED_TOGETHER = 8;

    private final int writer;
    private final OpenClaim open;
    private final long inbox;
    private long queue;
    private boolean alone;
    private long tail;

    /** The head when last read. Reading it takes a cache line from the reader, so that waits until room runs out. */
    private long knownHead;

    private long claimedCell;
    private long claimedWord;
    private long claimedEnd;

    QueueWriter(long inbox, int writer, OpenClaim open) {
        this.open = open;
        this.inbox = inbox;
        this.queue = inbox;
        this.writer = writer;
    }

    boolean isInLane() {
        return alone;
    }

    /** {@return how many cells the lane has had} */
    int cellsWritten() {
        return Queue.cells(tail);
    }

    /** Tells the lane's reader whether {@link Wiping} is of use. */
    void wantWiping(boolean wanted) {
        if (wanted != (getLong(queue + Queue.UNWIPED) == 0)) {
            putLong(queue + Queue.UNWIPED, wanted ? 0 : 1);
        }
    }

    /** {@return the frame's address, or {@link Link#FULL}} */
    long claim(int frameBytes) {
        if (!alone) {
            return claimAmongOthers(frameBytes);
        }
        long start = tail;
        long end = Queue.after(start, frameBytes);
        if (!Queue.fits(end, knownHead)) {
            knownHead = getLongAcquire(queue + Queue.HEAD);
            if (!Queue.fits(end, knownHead)) {
                return Link.FULL;
            }
        }
        claimedEnd = end;
        return claimed(start, end, frameBytes);
    }

    private long claimAmongOthers(int frameBytes) {
        while (true) {
            open.abandon();
            // Other writers move the tail any distance, so a remembered head could look recent again after a wrap.
            long head = getLongAcquire(queue + Queue.HEAD);
            long start = getLongAcquire(queue + Queue.TAIL);
            boolean pinned = Pins.hasCell(queue, start);
            long end = Queue.after(start, pinned ? Queue.NO_FRAME : frameBytes);
            // Room with a pin in it is taken all the same, and given back in the next round.
            boolean usable = !pinned && !Pins.obstruct(queue, end, frameBytes);
            if (!usable && !pinned) {
                end = Pins.roundUp(end);
            }
            if (!Queue.fits(end, head)) {
                return Link.FULL;
            }
            long frame = claimed(start, end, frameBytes);
            open.emptyWord = Queue.word(end, writer, Queue.NO_FRAME);
            if (compareAndSetLong(queue + Queue.TAIL, start, end) && !pinned) {
                open.cell = claimedCell; // No call, which could overflow the stack, comes between taking and noting.
                if (usable) {
                    return frame;
                }
            }
        }
    }

    private long claimed(long start, long end, int frameBytes) {
        claimedCell = Queue.cell(queue, start);
        claimedWord = Queue.word(end, writer, frameBytes);
        return Queue.frame(queue, claimedCell, end, frameBytes);
    }

    /** A reader that sees this word, in {@link QueueReader#poll}, also sees the whole frame. */
    void commit() {
        putLongRelease(claimedCell, claimedWord);
        if (!alone) {
            open.cell = OpenClaim.NONE;
            return;
        }
        tail = claimedEnd;
        if (Queue.cells(tail) % CELLS_FETCHED_TOGETHER == 0) {
            fetchLaterCells();
        }
    }

    /**
     * Stores to free cells that the reader is not watching yet. Their lines then leave the reader's cache all at once,
     * and not one by one with a message waiting for each.
     */
    private void fetchLaterCells() {
        int first = Queue.cells(tail) + CELLS_FETCHED_TOGETHER;
        if (Queue.fits(Queue.position(first + CELLS_FETCHED_TOGETHER, Queue.poolBytes(tail)), knownHead)) {
            for (int i = 0; i < CELLS_FETCHED_TOGETHER; i++) {
                putByte(Queue.shortFrame(Queue.cell(queue, Queue.position(first + i, 0))), (byte) 0);
            }
        }
    }

    /**
     * Moves to an unused lane, after a last cell that tells the reader so. That keeps this writer's frames in order.
     *
     * @return false if there is no room for that cell now
     */
    boolean tryMoveTo(int lane, long laneAddress) {
        if (!tryNotify(LaneNotices.entered(lane))) {
            return false;
        }
        knownHead = getLongAcquire(laneAddress + Queue.HEAD);
        tail = knownHead;
        queue = laneAddress;
        alone = true;
        return true;
    }

    /** Goes back to the inbox, unless the lane holds something unread, which later frames could then overtake. */
    boolean tryLeave(int lane) {
        if (!alone || getLongAcquire(queue + Queue.HEAD) != tail) {
            return false;
        }
        wantWiping(true);
        claim(LaneNotices.left(lane));
        // Not commit, which stores to later cells: from this word on they may be another writer's.
        putLongRelease(claimedCell, claimedWord);
        queue = inbox;
        alone = false;
        return true;
    }

    /** {@return false if there is no room for one of the {@link LaneNotices} now} */
    boolean tryNotify(int notice) {
        if (claim(notice) == Link.FULL) {
            return false;
        }
        commit();
        return true;
    }
}
