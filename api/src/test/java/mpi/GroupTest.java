package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import mpi.junit.MpiTest;

class GroupTest {
    @MpiTest(ranks = 6)
    void operationsKeepTheStandardsOrder(Intracomm world) {
        Group all = world.getGroup();
        Group some = all.incl(new int[] {4, 0, 3});
        Group odd = all.rangeIncl(new int[][] {{5, 0, -2}});
        assertArrayEquals(new int[] {4, 0, 3, 5, 1}, Members.worldRanks(Group.union(some, odd)));
        assertArrayEquals(new int[] {1, 3, 5}, Members.worldRanks(Group.intersection(all, odd)));
        assertArrayEquals(new int[] {5, 1}, Members.worldRanks(Group.difference(odd, some)));
        assertArrayEquals(new int[] {4, 3}, Members.worldRanks(some.excl(new int[] {1})));
        assertArrayEquals(new int[] {1, 3}, Members.worldRanks(all.rangeExcl(new int[][] {{0, 5, 2}, {5, 5, 9}})));
        assertArrayEquals(
                new int[] {1, MPI.PROC_NULL, MPI.UNDEFINED, 1},
                Group.translateRanks(some, new int[] {2, MPI.PROC_NULL, 0, 2}, odd));
        assertEquals(world.getRank() % 2 == 0 ? MPI.UNDEFINED : (5 - world.getRank()) / 2, odd.getRank());
        assertEquals(MPI.SIMILAR, Group.compare(all, Group.union(odd, all)));
        assertEquals(MPI.UNEQUAL, Group.compare(some, odd));
        Group empty = all.incl(new int[0]);
        assertEquals(MPI.IDENT, Group.compare(MPI.GROUP_EMPTY, empty));
        assertFalse(empty.isNull());
        empty.free();
        assertTrue(empty.isNull());
        MPI.GROUP_EMPTY.free();
        assertEquals(0, MPI.GROUP_EMPTY.getSize());
        Errors.expect(MPI.ERR_GROUP, empty::getSize, "in getSize");
    }

    @MpiTest(ranks = 4)
    void badRanksAreRefused(Intracomm world) {
        Group all = world.getGroup();
        Errors.expect(MPI.ERR_RANK, () -> all.incl(new int[] {4}), "in incl", "Rank 4");
        Errors.expect(MPI.ERR_RANK, () -> all.excl(new int[] {1, 2, 1}), "Rank 1 is named twice");
        Errors.expect(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{0, 3, 1}, {2, 2, 1}}), "Rank 2 is named twice");
        Errors.expect(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{0, 3, 0}}), "stride 0");
        Errors.expect(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{3, 0, 5}}), "stride 5");
        Errors.expect(MPI.ERR_RANK, () -> all.rangeExcl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
        Errors.expect(MPI.ERR_ARG, () -> all.rangeIncl(new int[][] {{0, 3}}), "[0, 3]");
        Errors.expect(MPI.ERR_RANK, () -> Group.translateRanks(all, new int[] {-1}, all));
        Errors.expect(MPI.ERR_GROUP, () -> Group.union(all, null));
    }
}
