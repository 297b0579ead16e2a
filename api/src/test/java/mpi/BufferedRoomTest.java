package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Where buffered sends find their room, and waiting for it to empty. */
class BufferedRoomTest {
    /** Too long to leave before its receive. */
    private static final int LONG = 100_000;

    @Test
    void shortMessagesNeedNoAttachedRoom() {
        Cluster.simulated(2).seeds(3).run(world -> {
            int other = 1 - world.getRank();
            world.bSend(new int[] {world.getRank()}, 1, MPI.INT, other, 0);
            MPI.attachBuffer(new byte[100]);
            world.bSend(new byte[4096], 4096, MPI.BYTE, other, 0);
            Errors.expect(MPI.ERR_BUFFER, () -> world.bSend(new byte[4097], 4097, MPI.BYTE, other, 0), "100 attached");
            int[] in = new int[1024];
            world.recv(in, in.length, MPI.INT, other, 0);
            assertEquals(other, in[0]);
            assertEquals(1024, world.recv(in, in.length, MPI.INT, other, 0).getCount(MPI.INT));
            MPI.detachBuffer();
        });
    }

    @Test
    void aCommunicatorsOwnRoomTakesThePlaceOfTheRanks() {
        Cluster.simulated(1).seeds(1).run(world -> {
            byte[] data = new byte[LONG];
            byte[] room = new byte[LONG + MPI.BSEND_OVERHEAD];
            Comm own = world.dup();
            MPI.attachBuffer(MPI.BUFFER_AUTOMATIC);
            own.attachBuffer(room);
            own.bSend(data, LONG, MPI.BYTE, 0, 0);
            Errors.expect(MPI.ERR_BUFFER, () -> own.bSend(data, LONG, MPI.BYTE, 0, 0), "0 of the 100128");
            MPI.flushBuffer();
            Request flush = own.iFlushBuffer();
            assertFalse(flush.test());
            own.recv(data, LONG, MPI.BYTE, 0, 0);
            flush.waitFor();
            own.flushBuffer();
            assertSame(room, own.detachBuffer());
            assertNull(own.detachBuffer());

            own.bSend(data, LONG, MPI.BYTE, 0, 0);
            own.recv(data, LONG, MPI.BYTE, 0, 0);
            assertSame(MPI.BUFFER_AUTOMATIC, MPI.detachBuffer());
        });
    }

    @Test
    void aFlushWaitsForEarlierMessagesAlone() {
        Cluster.simulated(1).seeds(1).run(world -> {
            byte[] data = new byte[LONG];
            MPI.attachBuffer(MPI.BUFFER_AUTOMATIC);
            world.bSend(data, LONG, MPI.BYTE, 0, 0);
            Request flush = MPI.iFlushBuffer();
            world.bSend(data, LONG, MPI.BYTE, 0, 1);
            world.bSend(data, LONG, MPI.BYTE, 0, 2);
            world.recv(data, LONG, MPI.BYTE, 0, 1);
            assertFalse(flush.test());
            world.recv(data, LONG, MPI.BYTE, 0, 0);
            flush.waitFor();
            world.recv(data, LONG, MPI.BYTE, 0, 2);
            MPI.flushBuffer();
            assertTrue(MPI.iFlushBuffer().test());
        });
    }

    @Test
    void detachingWaitsForShortMessagesToo() {
        int messages = 50;
        Cluster.simulated(2).with("pml_unexpected_limit", "0").run(world -> {
            if (world.getRank() == 0) {
                MPI.attachBuffer(new byte[100]);
                for (int i = 1; i <= messages; i++) {
                    world.bSend(Span.of(new int[] {i}), 1, 0);
                }
                MPI.detachBuffer();
                assertEquals(0, Cluster.counter("pending_transfers"));
            } else {
                for (int i = 1; i <= messages; i++) {
                    assertEquals(i, world.recvInt(0, 0));
                }
            }
        });
    }
}
