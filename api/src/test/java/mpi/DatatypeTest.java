package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** The units of the constructors and getters. The datatype module tests the layouts themselves. */
class DatatypeTest {
    private static void assertMeasures(Datatype type, int size, int lb, int extent, int trueLb, int trueExtent) {
        assertArrayEquals(
                new int[] {size, lb, extent, trueLb, trueExtent},
                new int[] {type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()});
    }

    @MpiTest(ranks = 1)
    void gettersCountBaseElements() {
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
    }

    @MpiTest(ranks = 1)
    void byteGettersHoldWhatAnIntCannot(Intracomm world) {
        Datatype huge = Datatype.createResized(Datatype.createVector(1L << 33, 1, -2, MPI.INT), -6, 1L << 40);
        assertMeasures(huge, MPI.UNDEFINED, -1, MPI.UNDEFINED, MPI.UNDEFINED, MPI.UNDEFINED);
        assertArrayEquals(new long[] {1L << 35, -6, 1L << 40, 8 - (1L << 36), (1L << 36) - 4}, new long[] {
            huge.getSizeBytes(),
            huge.getLbBytes(),
            huge.getExtentBytes(),
            huge.getTrueLbBytes(),
            huge.getTrueExtentBytes()
        });
        assertEquals(MPI.UNDEFINED, world.packSize(1, huge));
        assertEquals(1L << 36, world.packSize(2L, huge));
    }

    @MpiTest(ranks = 1)
    void arrayTypesSpanTheWholeArrayAndKeepTheBaseElement() {
        assertMeasures(
                Datatype.createSubarray(ints(4, 5), ints(2, 3), ints(1, 2), MPI.ORDER_C, MPI.DOUBLE), 6, 0, 20, 7, 8);
        assertMeasures(darray(2, 1, 5, MPI.DISTRIBUTE_CYCLIC, 2, 2), 2, 0, 5, 2, 2);
        assertMeasures(darray(4, 3, 5, MPI.DISTRIBUTE_BLOCK, MPI.DISTRIBUTE_DFLT_DARG, 4), 0, 0, 5, 0, 0);
        assertMeasures(Datatype.createIndexedBlock(2, ints(4, 1), MPI.INT), 4, 1, 5, 1, 5);
        assertMeasures(Datatype.createHIndexedBlock(2, ints(16, 4), MPI.INT).dup(), 4, 1, 5, 1, 5);
    }

    private static Datatype darray(int size, int rank, int gsize, int distrib, int darg, int psize) {
        return Datatype.createDarray(
                size, rank, ints(gsize), ints(distrib), ints(darg), ints(psize), MPI.ORDER_C, MPI.INT);
    }

    static int[] ints(int... values) {
        return values;
    }

    @MpiTest(ranks = 1)
    void badShapesAreRefusedWithTheirValues(Intracomm world) {
        world.setErrhandler(MPI.ERRORS_RETURN);
        int block = MPI.DISTRIBUTE_BLOCK;
        int most = Integer.MAX_VALUE;
        expect(
                MPI.ERR_ARG,
                () -> Datatype.createSubarray(ints(4), ints(3), ints(2), 0, MPI.INT),
                "createSubarray",
                "3 elements from index 2");
        expect(
                MPI.ERR_ARG,
                () -> Datatype.createSubarray(ints(4, 4), ints(3), ints(0, 0), 0, MPI.INT),
                "only 1 subsizes");
        expect(MPI.ERR_ARG, () -> Datatype.createSubarray(ints(4), ints(3), ints(0), 7, MPI.INT), "order is 7");
        expect(MPI.ERR_ARG, () -> Datatype.createSubarray(ints(), ints(), ints(), 0, MPI.INT), "0 dimensions");
        expect(
                MPI.ERR_ARG,
                () -> Datatype.createSubarray(ints(most, most), ints(1, 1), ints(0, 0), 0, MPI.INT),
                "overflow");
        expect(MPI.ERR_ARG, () -> darray(4, 0, 9, block, 2, 4), "at least 3");
        expect(MPI.ERR_ARG, () -> darray(4, 0, 9, block, 9, 3), "[3] does not have 4 ranks");
        expect(MPI.ERR_ARG, () -> darray(4, 4, 9, block, 9, 4), "rank is 4");
        expect(MPI.ERR_ARG, () -> darray(4, 0, 9, 5, 9, 4), "dimension 0 is 5");
        expect(MPI.ERR_ARG, () -> darray(4, 0, 9, MPI.DISTRIBUTE_NONE, 0, 4), "not distributed");
        expect(MPI.ERR_COUNT, () -> Datatype.createIndexedBlock(-1, ints(0), MPI.INT), "-1");
        expect(MPI.ERR_TYPE, MPI.DATATYPE_NULL::dup, "freed");
    }

    @MpiTest(ranks = 1)
    void overlappingCopiesAndMovedBoundsSendTheRightData(Intracomm world) {
        Datatype windows =
                Datatype.createContiguous(2, Datatype.createResized(Datatype.createContiguous(3, MPI.INT), 0, 4));
        windows.commit();
        int[] in = new int[6];
        world.sendRecv(ints(1, 2, 3, 4), 1, windows, 0, 0, in, 6, MPI.INT, 0, 0);
        assertArrayEquals(ints(1, 2, 3, 2, 3, 4), in);

        Datatype late = Datatype.createResized(Datatype.createHIndexed(ints(3), ints(1), MPI.BYTE), 0, 4);
        late.commit();
        byte[] bytes = {9, 9, 9, 9};
        world.sendRecv(new byte[] {0, 1, 2, 3}, 1, late, 0, 0, bytes, 1, late, 0, 0);
        assertArrayEquals(new byte[] {9, 1, 2, 3}, bytes);
        assertMeasures(Datatype.createIndexed(ints(0), ints(0), MPI.DOUBLE_COMPLEX), 0, 0, 0, 0, 0);
    }

    @MpiTest(ranks = 2)
    void eachRankHasItsOwnNamesAndAttributes(Intracomm world) {
        world.setErrhandler(MPI.ERRORS_RETURN);
        int rank = world.getRank();
        List<Object> deleted = new ArrayList<>();
        int key = Datatype.createKeyval(null, (_, _, value) -> deleted.add(value));
        assertEquals("MPI_INT32_T", MPI.INT.getName());
        world.barrier();
        MPI.INT.setName("int of " + rank);
        MPI.INT.setAttr(key, rank);
        world.barrier();
        assertEquals("int of " + rank, MPI.INT.getName());

        Datatype copy = MPI.INT.clone();
        assertEquals(List.of("", rank), List.of(copy.getName(), copy.getAttr(key)));
        copy.setName("copy");
        assertEquals("copy", copy.getName());
        assertEquals(4, world.pack(new int[1], 1, copy, new byte[4], 0));
        copy.free();
        copy.free();
        MPI.INT.deleteAttr(key);
        assertEquals(List.of(rank, rank), deleted);
        assertNull(MPI.INT.getAttr(key));
        expect(MPI.ERR_TYPE, () -> copy.getAttr(key), "freed");
        Datatype.freeKeyval(key);
        expect(MPI.ERR_KEYVAL, () -> MPI.INT.setAttr(key, 1), "keyval " + key);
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
