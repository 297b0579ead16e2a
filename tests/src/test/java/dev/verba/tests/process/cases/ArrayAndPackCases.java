package dev.verba.tests.process.cases;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Datatype;
import mpi.MPI;

/** Parts of arrays, and packed data, between ranks. */
final class ArrayAndPackCases extends Cases {
    private static final int ROWS = 150;
    private static final int COLUMNS = 401;

    private static int[] matrixOf(int owner) {
        return IntStream.range(0, ROWS * COLUMNS)
                .map(i -> owner * 1_000_000 + i)
                .toArray();
    }

    @Case
    void aBoxArrivesAtAnotherPlace() {
        int[] in = new int[ROWS * COLUMNS];
        world.sendRecv(matrixOf(rank), 1, box(2, 1), right, 0, in, 1, box(0, 0), left, 0);
        int[] sent = matrixOf(left);
        int[] expected = IntStream.range(0, in.length)
                .map(i -> i / COLUMNS < ROWS - 2 && i % COLUMNS < COLUMNS - 1 ? sent[i + 2 * COLUMNS + 1] : 0)
                .toArray();
        expectArray(expected, in, "the box");
    }

    private static Datatype box(int row, int column) {
        int[] subsizes = {ROWS - 2, COLUMNS - 1};
        return committed(Datatype.createSubarray(
                new int[] {ROWS, COLUMNS}, subsizes, new int[] {row, column}, MPI.ORDER_C, MPI.INT));
    }

    @Case
    void cyclicSharesMakeTheWholeArray() {
        int[] whole = matrixOf(rank);
        for (int owner = 0; owner < size; owner++) {
            Datatype share = Datatype.createDarray(
                    size,
                    owner,
                    new int[] {ROWS, COLUMNS},
                    new int[] {MPI.DISTRIBUTE_NONE, MPI.DISTRIBUTE_CYCLIC},
                    new int[] {MPI.DISTRIBUTE_DFLT_DARG, 3},
                    new int[] {1, size},
                    MPI.ORDER_C,
                    MPI.INT);
            world.bcast(whole, 1, committed(share), owner);
        }
        int[] expected = IntStream.range(0, whole.length)
                .map(i -> i % COLUMNS / 3 % size * 1_000_000 + i)
                .toArray();
        expectArray(expected, whole, "the array");
    }

    @Case
    void external32TravelsAsBytes() {
        int count = 10_000;
        byte[] out = new byte[Datatype.packExternalSize("external32", count, MPI.C_LONG)];
        byte[] in = new byte[4 * count];
        Datatype.packExternal(
                "external32", LongStream.range(-rank, count - rank).toArray(), count, MPI.C_LONG, out, 0);
        world.sendRecv(out, out.length, MPI.BYTE, right, 0, in, in.length, MPI.BYTE, left, 0);
        int[] values = new int[count];
        Datatype.unpackExternal("external32", in, 0, values, count, MPI.INTEGER4);
        expectArray(IntStream.range(-left, count - left).toArray(), values, "C's longs as Fortran's integers");
    }
}
