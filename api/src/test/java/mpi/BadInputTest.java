package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.IntBuffer;
import org.junit.jupiter.api.Test;

/** Each mistake is refused with its values, before a byte moves. */
class BadInputTest {
    private static void alone(Cluster.Program program) {
        Cluster.simulated(1).seeds(1).run(world -> {
            program.run(world);
            assertEquals(0, Cluster.counter("eager_sends") + Cluster.counter("pipelined_sends"));
        });
    }

    @Test
    void ranksTagsAndRoots() {
        alone(world -> {
            int[] one = new int[1];
            expect(MPI.ERR_RANK, () -> world.send(one, 1, MPI.INT, 99, 0), "MPI_ERR_RANK", "rank 0, in send", "99");
            expect(MPI.ERR_RANK, () -> world.iSend(one, 1, MPI.INT, MPI.ANY_SOURCE, 0), "in iSend", "-1");
            expect(MPI.ERR_RANK, () -> world.recv(one, 1, MPI.INT, -3, 0), "source is -3");
            expect(MPI.ERR_TAG, () -> world.send(one, 1, MPI.INT, 0, MPI.ANY_TAG), "tag is -1");
            expect(MPI.ERR_TAG, () -> world.sendRecv(one, 1, MPI.INT, 0, 0, one, 1, MPI.INT, 0, -2), "tag is -2");
            expect(MPI.ERR_ROOT, () -> world.reduce(one, 1, MPI.INT, MPI.SUM, 1), "in reduce", "root is 1");
        });
    }

    @Test
    void buffersAndCounts() {
        alone(world -> {
            IntBuffer ten = MPI.newIntBuffer(1000).slice(0, 10);
            expect(MPI.ERR_BUFFER, () -> world.send(new int[10], 1000, MPI.INT, 0, 0), "40 bytes", "4000");
            expect(MPI.ERR_BUFFER, () -> world.recv(ten, 1000, MPI.INT, 0, 0), "40 bytes", "4000");
            expect(MPI.ERR_BUFFER, () -> world.iRecv(ten.asReadOnlyBuffer(), 1, MPI.INT, 0, 0), "read-only");
            expect(MPI.ERR_BUFFER, () -> world.bcast(new double[2][2], 2, MPI.DOUBLE, 0), "double[][]");
            expect(MPI.ERR_BUFFER, () -> world.allReduce(new Integer[1], 1, MPI.INT, MPI.SUM), "Integer[]");
            expect(MPI.ERR_BUFFER, () -> world.send(null, 1, MPI.INT, 0, 0), "null");
            expect(MPI.ERR_COUNT, () -> world.allToAll(ten, -5, MPI.INT), "-5");
            expect(MPI.ERR_COUNT, () -> world.allGather(ten, 1, MPI.INT, new int[9], 2, MPI.INT), "4 bytes", "8");
            assertThrows(IllegalArgumentException.class, () -> MPI.newDoubleBuffer(1 << 29));
        });
    }

    @Test
    void datatypesAndOperations() {
        alone(world -> {
            double[] two = new double[2];
            Datatype pair = Datatype.createContiguous(2, MPI.DOUBLE);
            expect(MPI.ERR_TYPE, () -> world.send(two, 1, pair, 0, 0), "commit()");
            pair.commit();
            pair.free();
            pair.free();
            expect(MPI.ERR_TYPE, () -> world.send(two, 1, pair, 0, 0), "freed");
            expect(MPI.ERR_TYPE, () -> world.send(two, 1, null, 0, 0), "null");
            expect(MPI.ERR_TYPE, () -> Datatype.createVector(1, 1, 1, null), "in createVector");
            expect(MPI.ERR_TYPE, MPI.INT::free, "MPI.INT");
            expect(MPI.ERR_COUNT, () -> Datatype.createVector(-1, 1, 1, MPI.INT), "-1");
            expect(MPI.ERR_ARG, () -> Datatype.createIndexed(new int[2], new int[1], MPI.INT), "2 block lengths");
            expect(MPI.ERR_OP, () -> world.allReduce(two, 2, MPI.DOUBLE, MPI.BAND), "MPI.BAND", "MPI.DOUBLE");
            expect(MPI.ERR_OP, () -> world.allReduce(two, 2, MPI.DOUBLE, MPI.REPLACE), "one-sided");
            Datatype mixed =
                    Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.INT});
            mixed.commit();
            expect(MPI.ERR_OP, () -> world.allReduce(two, 1, mixed, MPI.SUM), "mixes");
            expect(MPI.ERR_COMM, world::free, "COMM_WORLD");
        });
    }

    @Test
    void byDefaultAnErrorEndsTheJobWithItsClassAndTheStack() {
        Errors.expectAbort(
                MPI.ERR_RANK,
                Cluster.simulated(3).fatal(),
                world -> {
                    if (world.getRank() == 2) {
                        world.send(new int[1], 1, MPI.INT, 99, 0);
                    }
                },
                "rank 2: MPI_ERR_RANK in send",
                "99",
                "at mpi.BadInputTest");
    }
}
