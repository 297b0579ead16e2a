package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static dev.verba.datatype.memory.NativeMemory.getByte;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneTest implements FrameSink {
    private final ArrayDeque<byte[]> unread = new ArrayDeque<>();
    private long lastAddress;
    private int lastBytes;

    /** Both ends store to memory only to move cache lines, which must spoil no frame that is yet to be read. */
    @ParameterizedTest
    @CsvSource({"false, 32768", "true, 32768", "true, 300", "true, 100"})
    void aFullLaneLosesNothing(boolean wipes, int longestBytes) {
        SplittableRandom random = new SplittableRandom(1);
        try (Arena arena = Arena.ofConfined()) {
            long inbox = arena.allocate(Queue.BYTES, Queue.CELL_BYTES).address();
            long lane = arena.allocate(Queue.BYTES, Queue.CELL_BYTES).address();
            QueueWriter writer = new QueueWriter(inbox, 0, new OpenClaim());
            assertTrue(writer.tryMoveTo(0, lane));
            QueueReader reader = new QueueReader(lane, new int[] {0}, wipes, (_, _) -> fail("a lane opens no other"));
            for (int i = 0; i < 3000; i++) {
                byte[] frame = new byte[1 + random.nextInt(i % 3 == 0 ? longestBytes : 100)];
                random.nextBytes(frame);
                frame[0] = 1;
                long address;
                while ((address = writer.claim(frame.length)) == Link.FULL) {
                    assertEquals(1, reader.poll(this));
                    assertEquals(wipes && lastBytes > Queue.MAX_SHORT_FRAME_BYTES ? 0 : 1, getByte(lastAddress));
                }
                MemorySegment.copy(frame, 0, ALL, JAVA_BYTE, address, frame.length);
                writer.commit();
                unread.addLast(frame);
            }
        }
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertArrayEquals(unread.removeFirst(), ALL.asSlice(address, bytes).toArray(JAVA_BYTE));
        lastAddress = address;
        lastBytes = bytes;
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        fail(failure.toString());
    }
}
