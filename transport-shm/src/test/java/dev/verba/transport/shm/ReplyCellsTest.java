package dev.verba.transport.shm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two ranks send each other numbered frames. */
class ReplyCellsTest implements FrameSink {
    private final Arena arena = Arena.ofConfined();
    private final ShmSegment[] mailboxes = {mailbox(), mailbox()};
    private final ShmLink[] links = {link(0), link(1)};
    private final Lanes[] lanes = {lanes(0), lanes(1)};
    private final long[] sent = new long[2];
    private final long[] received = new long[2];
    private long lastFrame;
    private int replies;

    private ShmSegment mailbox() {
        return new ShmSegment(
                arena.allocate(ShmSegment.bytes(2), Queue.CELL_BYTES).address(), 2);
    }

    private ShmLink link(int rank) {
        int peer = 1 - rank;
        ReplyCells cells = mailboxes[rank].replyCells(rank, mailboxes[peer], peer, peer);
        return new ShmLink(mailboxes[peer], rank, new OpenClaim(), new LinkLimits(1, 1, 1), null, cells, null);
    }

    private Lanes lanes(int rank) {
        return new Lanes(mailboxes[rank], new int[] {0, 1}, false, Map.of(1 - rank, links[rank]));
    }

    @AfterEach
    void everyFrameArrives() {
        drain(0);
        drain(1);
        assertArrayEquals(sent, received);
        arena.close();
    }

    @Test
    void anAnswerGoesWhereItsQuestionCame() {
        pingPong();
        long question = lastFrame;
        send(0, 24);
        drain(1);
        assertEquals(question, lastFrame);
        assertTrue(isReplyCell(question));
    }

    @Test
    void aLaneIsKeptWhileAReplyMayBeUnread() {
        pingPong();
        drain(1);
        lanes[1].open[0].publishHead();
        send(0, 24);
        links[0].leaveIdleLane();
        send(0, 1000);
        drain(1);
        assertTrue(lastFrame >= mailboxes[1].lane(0));

        links[0].leaveIdleLane();
        send(0, 24);
        drain(1);
        assertFalse(isReplyCell(lastFrame));
        assertEquals(0, lanes[1].open.length);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void framesKeepTheirOrderAmongCellsLanesAndAbandonedClaims(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int step = 0; step < 200_000; step++) {
            int rank = random.nextInt(2);
            switch (random.nextInt(8)) {
                case 0, 1 -> send(rank, random.nextInt(8, Queue.MAX_SHORT_FRAME_BYTES + 1));
                case 2 -> send(rank, random.nextInt(8, 400));
                case 3 -> {
                    long frame = links[rank].claim(16);
                    if (frame != Link.FULL) {
                        NativeMemory.putLong(frame, -1);
                    }
                }
                default -> poll(rank);
            }
            if (random.nextInt(500) == 0) {
                links[rank].leaveIdleLane();
            }
        }
        assertTrue(replies > 1000, "only " + replies + " frames went in reply cells");
    }

    private void pingPong() {
        for (int i = 0; i < 200; i++) {
            send(i % 2, 24);
            drain(1 - i % 2);
        }
    }

    private void send(int rank, int bytes) {
        long frame;
        while ((frame = links[rank].claim(bytes)) == Link.FULL) {
            assertTrue(poll(1 - rank) > 0);
        }
        NativeMemory.putLong(frame, 2 * ++sent[rank] + rank);
        links[rank].commit();
    }

    private void drain(int rank) {
        while (poll(rank) > 0) {
            Thread.onSpinWait();
        }
    }

    private int poll(int rank) {
        int work = lanes[rank].inbox.poll(this);
        for (QueueReader lane : lanes[rank].open) {
            work += lane.poll(this);
        }
        return work;
    }

    private boolean isReplyCell(long frame) {
        return frame >= mailboxes[0].lane(1) && frame < mailboxes[0].lane(1) + ReplyCells.BYTES;
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertEquals(2 * ++received[peer] + peer, NativeMemory.getLong(address));
        lastFrame = address;
        replies += isReplyCell(address) ? 1 : 0;
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        fail(failure.toString());
    }
}
