package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.transport.FrameSink;
import org.jspecify.annotations.Nullable;

/** Reads one of this rank's queues. */
final class QueueReader {
    /** Short frames are given back in batches, so that a writer that waits for room does not slow the reader. */
    private static final int CELLS_A_BATCH = 32;

    /** So many frames in a row that were waiting suggest a stream. */
    private static final int STREAM_FRAMES = 3;

    private static final int CELLS_READ_AHEAD = 12;

    /** Those of a lane's sender. */
    @Nullable
    ReplyCells replies;

    private final long queue;
    private final int[] ranksOfWriters;
    private final boolean wipes;
    private final LaneNotices notices;
    private long head;
    private int framesUntilReadAhead = STREAM_FRAMES;

    @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the loads.
    private long secondLines;

    QueueReader(long queue, int[] ranksOfWriters, boolean wipes, LaneNotices notices) {
        this.queue = queue;
        this.ranksOfWriters = ranksOfWriters;
        this.wipes = wipes;
        this.notices = notices;
    }

    /**
     * Delivers one frame at most, so that a stream of messages meets its receives one by one and is not copied aside.
     *
     * @return the number of cells read
     */
    int poll(FrameSink sink) {
        long start = head;
        long word = getLongAcquire(Queue.cell(queue, start));
        // After that load, so that a reply which was sent before the cell is seen too.
        if (replies != null && replies.poll(Queue.cells(start), sink)) {
            framesUntilReadAhead = Math.max(1, framesUntilReadAhead - 1);
            return 1;
        }
        if (!Queue.isFresh(word, start)) {
            framesUntilReadAhead = STREAM_FRAMES;
            return 0;
        }
        if (--framesUntilReadAhead == 0) {
            readAhead(Queue.fillsSecondLine(word));
        }
        long end = Queue.end(start, word);
        head = end;
        try {
            deliver(start, word, sink);
        } finally {
            if (Queue.poolBytes(end) != Queue.poolBytes(start) || Queue.cells(end) % CELLS_A_BATCH == 0) {
                putLongRelease(queue + Queue.HEAD, end);
            }
        }
        return 1;
    }

    /** Loads the next cells, whose lines then cross from the writer's core together and not one after another. */
    private void readAhead(boolean bothLines) {
        for (int ahead = 0; bothLines && ahead <= CELLS_READ_AHEAD; ahead++) {
            secondLines += Queue.loadSecondLine(Queue.cell(queue, Queue.position(Queue.cells(head) + ahead, 0)));
        }
        int waiting = 0;
        for (int ahead = 1; ahead <= CELLS_READ_AHEAD; ahead++) {
            long position = Queue.position(Queue.cells(head) + ahead, 0);
            waiting += Queue.isFresh(getLongAcquire(Queue.cell(queue, position)), position) ? 1 : 0;
        }
        framesUntilReadAhead = waiting == CELLS_READ_AHEAD ? waiting + 1 : waiting + STREAM_FRAMES;
    }

    /** Acts on the published cell at that position. */
    void deliver(long position, long word, FrameSink sink) {
        int frameBytes = Queue.frameBytes(word);
        if (frameBytes > Queue.NO_FRAME) {
            long frame = Queue.frame(queue, Queue.cell(queue, position), Queue.end(position, word), frameBytes);
            sink.onFrame(ranksOfWriters[Queue.writer(word)], frame, frameBytes);
            if (frameBytes > Queue.MAX_SHORT_FRAME_BYTES && wipes && getLong(queue + Queue.UNWIPED) == 0) {
                Wiping.wipe(frame, frameBytes);
            }
        } else if (frameBytes < Queue.NO_FRAME) {
            notices.onNotice(ranksOfWriters[Queue.writer(word)], frameBytes);
        }
    }

    long head() {
        return head;
    }

    /** Passes a cell unread. Its room in the pool is passed with the next cell that is read. */
    void skip() {
        head = Queue.after(head, Queue.NO_FRAME);
        publishHead();
    }

    void publishHead() {
        putLongRelease(queue + Queue.HEAD, head);
    }
}
