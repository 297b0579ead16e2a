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
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More ranks than there are lanes send numbered frames to rank 0. */
class LanesTest implements FrameSink {
    private static final int RANKS = ShmSegment.MAX_LANES + 4;
    private static final int LATE = RANKS - 1;

    private final Arena arena = Arena.ofConfined();
    private final ShmSegment[] mailboxes = new ShmSegment[RANKS];
    private final Lanes[] lanes = new Lanes[RANKS];
    private final ShmLink[] toZero = new ShmLink[RANKS];
    private final long[] sent = new long[RANKS];
    private final long[] received = new long[RANKS];
    private final boolean[] cameInLane = new boolean[RANKS];
    private final int[] moves = new int[RANKS];

    LanesTest() {
        for (int rank = 0; rank < RANKS; rank++) {
            mailboxes[rank] = new ShmSegment(
                    arena.allocate(ShmSegment.bytes(RANKS), Queue.CELL_BYTES).address(), RANKS);
        }
        for (int rank = 0; rank < RANKS; rank++) {
            Map<Integer, ShmLink> links = new HashMap<>();
            OpenClaim claim = new OpenClaim();
            for (int peer = 0; peer < RANKS; peer++) {
                links.put(peer, new ShmLink(mailboxes[peer], rank, claim, new LinkLimits(1, 1, 1), null, null, null));
            }
            toZero[rank] = links.get(0);
            lanes[rank] = new Lanes(mailboxes[rank], IntStream.range(0, RANKS).toArray(), true, links);
        }
    }

    @AfterEach
    void everyFrameArrives() {
        drain();
        assertArrayEquals(sent, received);
        arena.close();
    }

    @Test
    void anIdleLaneGoesToABusySender() {
        takeEveryLane();
        stream(LATE, 4 * Lanes.IDLE_CELLS);
        assertFalse(cameInLane[LATE], "a lane's sender has to agree");
        assertEquals(1, poll(3), "it is asked once");
        assertEquals(0, poll(3));
        stream(LATE, 2 * Lanes.IDLE_CELLS);
        assertTrue(cameInLane[LATE]);
        stream(3, 1);
        assertFalse(cameInLane[3]);
    }

    @Test
    void aSenderKeepsALaneThatHoldsAnUnreadFrame() {
        takeEveryLane();
        stream(LATE, 4 * Lanes.IDLE_CELLS);
        send(3, 16);
        assertEquals(1, poll(3));
        stream(3, 1);
        assertTrue(cameInLane[3]);
    }

    @Test
    void busyLanesAreNotRecalled() {
        takeEveryLane();
        for (int round = 0; round < 50; round++) {
            for (int rank = 1; rank < RANKS; rank++) {
                stream(rank, 100);
                assertEquals(0, poll(rank));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void framesKeepTheirOrderWhileLanesChangeHands(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int phase = 0; phase < 60; phase++) {
            int busy = random.nextInt(1, RANKS);
            for (int step = 0; step < 8000; step++) {
                int rank = random.nextInt(2000) == 0 ? random.nextInt(1, RANKS) : busy;
                send(rank, random.nextInt(10) == 0 ? random.nextInt(8, 5000) : 16);
                if (random.nextInt(20) == 0) {
                    poll(random.nextInt(RANKS));
                }
            }
            if (phase == 0) {
                takeEveryLane();
            }
        }
        assertTrue(IntStream.of(moves).sum() > 2 * ShmSegment.MAX_LANES, "lanes must have changed hands");
    }

    private void takeEveryLane() {
        for (int rank = 1; rank <= ShmSegment.MAX_LANES; rank++) {
            stream(rank, 100);
        }
    }

    private void stream(int rank, int frames) {
        for (int i = 0; i < frames; i++) {
            send(rank, 16);
            drain();
        }
    }

    private void send(int rank, int bytes) {
        long frame;
        while ((frame = toZero[rank].claim(bytes)) == Link.FULL) {
            assertTrue(poll(0) > 0);
        }
        NativeMemory.putLong(frame, ++sent[rank] * RANKS + rank);
        toZero[rank].commit();
    }

    private void drain() {
        while (poll(0) > 0) {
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

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertEquals(++received[peer] * RANKS + peer, NativeMemory.getLong(address));
        boolean inLane = address >= mailboxes[0].lane(0);
        moves[peer] += inLane == cameInLane[peer] ? 0 : 1;
        cameInLane[peer] = inLane;
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        fail(failure.toString());
    }
}
