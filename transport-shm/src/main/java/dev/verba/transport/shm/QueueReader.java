package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.transport.FrameSink;

/** Reads one of this rank's queues. */
final class QueueReader {
    /** Short frames are given back in batches, so that a writer that waits for room does not slow the reader. */
    private static final int CELLS_A_BATCH = 32;

    private final long queue;
    private final int[] ranksOfWriters;
    private final boolean wipes;
    private final LaneNotices notices;
    private long head;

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
        if (!Queue.isFresh(word, start)) {
            return 0;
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

    /** Acts on the published cell at that position. */
    void deliver(long position, long word, FrameSink sink) {
        int frameBytes = Queue.frameBytes(word);
        if (frameBytes > Queue.NO_FRAME) {
            long frame = Queue.frame(queue, Queue.cell(queue, position), Queue.end(position, word), frameBytes);
            sink.onFrame(ranksOfWriters[Queue.writer(word)], frame, frameBytes);
            if (wipes && frameBytes > Queue.MAX_SHORT_FRAME_BYTES) {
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
