package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** The units of the constructors and getters. The datatype module tests the layouts themselves. */
class DatatypeTest {
    private static void assertMeasures(Datatype type, int size, int lb, int extent, int trueLb, int trueExtent) {
        assertArrayEquals(
                new int[] {size, lb, extent, trueLb, trueExtent},
                new int[] {type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()});
    }

    @Test
    void gettersCountBaseElements() {
        Cluster.simulated(1).seeds(1).run(_ -> {
            assertMeasures(MPI.DOUBLE, 1, 0, 1, 0, 1);
            assertMeasures(MPI.DOUBLE_COMPLEX, 2, 0, 2, 0, 2);
            assertMeasures(MPI.DOUBLE_INT, 12, 0, 16, 0, 12);
            assertMeasures(Datatype.createContiguous(0, MPI.INT), 0, 0, 0, 0, 0);
            assertMeasures(Datatype.createVector(64, 1, -1, MPI.INT), 64, -63, 64, -63, 64);
            assertMeasures(Datatype.createHVector(2, 1, 16, MPI.INT), 2, 0, 5, 0, 5);
            assertMeasures(Datatype.createIndexed(new int[] {2, 1}, new int[] {1, 5}, MPI.LONG), 3, 1, 5, 1, 5);
            assertMeasures(Datatype.createHIndexed(new int[] {2}, new int[] {16, 99}, MPI.LONG), 2, 2, 2, 2, 2);
            assertMeasures(Datatype.createResized(MPI.INT, 0, 12), 1, 0, 3, 0, 1);
            Datatype[] members = {MPI.DOUBLE, MPI.BYTE};
            assertMeasures(Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, members), 9, 0, 16, 0, 9);
        });
    }

    @Test
    void aPartialItemHasElementsButNoCount() {
        Cluster.simulated(1).run(world -> {
            Datatype pair = Datatype.createContiguous(2, MPI.INT);
            pair.commit();
            int[] in = {-1, -1, -1, -1};
            Status status = world.sendRecv(new int[] {5, 6, 7}, 3, MPI.INT, 0, 0, in, 2, pair, 0, 0);
            assertEquals(MPI.UNDEFINED, status.getCount(pair));
            assertEquals(3, status.getElements(pair));
            assertArrayEquals(new int[] {5, 6, 7, -1}, in);
        });
    }

    @Test
    void freeingATypeLeavesItsPendingOperationAlone() {
        Cluster.simulated(1).run(world -> {
            int[] in = new int[3];
            Request receive;
            try (Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT)) {
                ends.commit();
                receive = world.iRecv(in, 1, ends, 0, 0);
            }
            world.send(new int[] {1, 2}, 2, MPI.INT, 0, 0);
            receive.waitFor();
            assertArrayEquals(new int[] {1, 0, 2}, in);
        });
    }
}
