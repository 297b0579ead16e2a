package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ProbeTest {
    @Test
    void aProbeSizesTheReceiveThatFollowsIt() {
        Cluster.simulated(5).seeds(5).run(world -> {
            int rank = world.getRank();
            if (rank > 0) {
                world.send(Ints.array(1 << (3 * rank), i -> i + rank), 1 << (3 * rank), MPI.INT, 0, rank);
                return;
            }
            for (int left = 4; left > 0; left--) {
                Status status = left % 2 == 0 ? world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG) : null;
                while (status == null) {
                    status = world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG);
                }
                int source = status.getSource();
                int[] in = new int[status.getCount(MPI.INT)];
                world.recv(in, in.length, MPI.INT, source, status.getTag());
                assertArrayEquals(Ints.array(1 << (3 * source), i -> i + source), in);
            }
            assertNull(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG));
            assertEquals(MPI.PROC_NULL, world.probe(MPI.PROC_NULL, 3).getSource());
        });
    }

    @Test
    void aMatchedProbeHidesItsMessageFromOtherReceives() {
        Cluster.simulated(1).seeds(8).run(world -> {
            Request first = world.iSend(Ints.array(3000, i -> i), 3000, MPI.INT, 0, 7);
            Request second = world.iSend(new int[] {-5}, 1, MPI.INT, 0, 7);
            Message message = new Message();
            assertEquals(3000, message.mProbe(0, 7, world).getCount(MPI.INT));
            assertFalse(message.isNull() || message.isNoProc());
            Errors.expect(MPI.ERR_ARG, () -> message.imProbe(0, 7, world), "still holds");
            int[] in = new int[3000];
            assertEquals(1, world.recv(in, 3000, MPI.INT, 0, 7).getCount(MPI.INT));
            Errors.expect(MPI.ERR_BUFFER, () -> message.mRecv(new int[1], 3000, MPI.INT), "in mRecv");
            assertEquals(7, message.mRecv(in, 3000, MPI.INT).getTag());
            assertArrayEquals(Ints.array(3000, i -> i), in);
            assertTrue(message.isNull());
            Errors.expect(MPI.ERR_REQUEST, () -> message.mRecv(in, 1, MPI.INT), "empty");
            Request.waitAll(new Request[] {first, second});
            assertNull(message.imProbe(0, 7, world));

            message.mProbe(MPI.PROC_NULL, 7, world);
            assertTrue(message.isNoProc());
            assertEquals(
                    MPI.PROC_NULL, message.imRecv(in, 1, MPI.INT).waitStatus().getSource());
        });
    }

    @Test
    void aStatusCanBeGivenAnyNumberOfElements() {
        Cluster.simulated(1).seeds(1).run(world -> {
            Datatype mixed =
                    Datatype.createStruct(new int[] {2, 1}, new int[] {0, 8}, new Datatype[] {MPI.BYTE, MPI.DOUBLE});
            Status status = world.probe(MPI.PROC_NULL, 0);
            for (int elements = 0; elements < 10; elements++) {
                status.setElements(mixed, elements);
                assertEquals(elements, status.getElements(mixed));
                assertEquals(elements % 3 == 0 ? elements / 3 : MPI.UNDEFINED, status.getCount(mixed));
            }
            status.setElementsX(MPI.INT, new Count(5_000_000_000L));
            assertEquals(new Count(5_000_000_000L), status.getElementsX(MPI.INT));
            assertEquals(MPI.UNDEFINED, status.getCount(MPI.INT));
            Errors.expect(MPI.ERR_COUNT, () -> status.setElements(MPI.INT, -1), "-1");
            status.setCancelled(true);
            assertTrue(status.isCancelled());
        });
    }
}
