package dev.verba.transport.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The arithmetic where the counters wrap, which a job reaches only after gigabytes. */
class QueueTest {
    private record Unread(long from, long to, long positionAfter) {}

    @ParameterizedTest
    @ValueSource(ints = {0, Integer.MAX_VALUE - 1023, -1024})
    void unreadFramesNeverOverlapAndAnEmptyQueueTakesAny(int counters) {
        SplittableRandom random = new SplittableRandom(counters);
        ArrayDeque<Unread> unread = new ArrayDeque<>();
        long head = Queue.position(counters, counters);
        long tail = head;
        for (int i = 0; i < 20_000; i++) {
            int bytes = 1 + random.nextInt(i % 4000 < 2000 ? Queue.MAX_FRAME_BYTES : 200);
            long end = Queue.after(tail, bytes);
            while (!Queue.fits(end, head)) {
                head = unread.removeFirst().positionAfter();
            }
            long from = Queue.frame(0, Queue.cell(0, tail), end, bytes);
            assertTrue(from > Queue.HEAD && from + bytes <= Queue.BYTES);
            assertFalse(unread.stream().anyMatch(other -> from < other.to() && other.from() < from + bytes));
            unread.addLast(new Unread(from, from + bytes, end));
            tail = end;
        }
    }

    @Test
    void aWordIsFreshForOneLapOnly() {
        for (int cells : new int[] {0, 65_534, 65_535, Integer.MAX_VALUE, -1}) {
            long position = Queue.position(cells, -64);
            long word = Queue.word(Queue.after(position, 8), Queue.MAX_WRITERS - 1, LaneNotices.entered(7));
            assertTrue(Queue.isFresh(word, position));
            assertFalse(Queue.isFresh(word, Queue.position(cells + Queue.CELLS, 0)));
            assertEquals(Queue.MAX_WRITERS - 1, Queue.writer(word));
            assertEquals(7, LaneNotices.entered(Queue.frameBytes(word)));
        }
    }
}
