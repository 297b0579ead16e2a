package dev.verba.tests.process.cases;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.MPI;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;

/** The ragged, non-blocking and persistent collectives, users' operations, and other kinds of communicator. */
final class CollectiveFormCases extends Cases {
    private static final int LONG_COUNT = 70_001;

    /** Writes the left operand's decimal digits before the right one's, at the even indexes of each item. */
    private final Op append = new Op(
            new UserFunction() {
                @Override
                public void call(Object in, Object inOut, int count, Datatype type) {
                    int extent = type.getExtent();
                    for (int i = 0; i < count * extent; i++) {
                        if (i % extent % 2 == 0) {
                            ((int[]) inOut)[i] = Integer.parseInt(((int[]) in)[i] + "" + ((int[]) inOut)[i]);
                        }
                    }
                }
            },
            false);

    private static int[] ints(int length, IntUnaryOperator valueAt) {
        return IntStream.range(0, length).map(valueAt).toArray();
    }

    private static int digits(int ranks, IntUnaryOperator digitOfRank) {
        return IntStream.range(0, ranks).map(digitOfRank).reduce(0, (number, digit) -> 10 * number + digit);
    }

    @Case
    void longRaggedBlocksOfArraysArriveWhole() {
        int[] counts = ints(size, i -> LONG_COUNT + i);
        int[] places = ints(size, i -> Arrays.stream(counts, 0, i).sum());
        int[] all = ints(Arrays.stream(counts).sum(), i -> i);
        int[] own = new int[counts[rank]];
        world.scatterv(all, counts, places, MPI.INT, own, own.length, MPI.INT, size - 1);
        expectArray(ints(own.length, i -> places[rank] + i), own, "the scattered block");
        int[] row = new int[all.length];
        world.gatherv(own, own.length, MPI.INT, row, counts, places, MPI.INT, 0);
        expectArray(rank == 0 ? all : new int[all.length], row, "the gathered row");
        world.allGatherv(own, own.length, MPI.INT, row, counts, places, MPI.INT);
        expectArray(all, row, "the all-gathered row");
        int[] alone = new int[all.length];
        MPI.COMM_SELF.allGatherv(all, all.length, MPI.INT, alone, new int[] {all.length}, new int[1], MPI.INT);
        expectArray(all, alone, "the row of one rank");
    }

    @Case
    void blocksOfTenBytesKeepTheirPlaces() {
        byte[] data = new byte[10 * size];
        Arrays.fill(data, (byte) rank);
        byte[] got = new byte[data.length];
        world.allToAll(data, 10, MPI.BYTE, got, 10, MPI.BYTE);
        world.allGather(data, 10, MPI.BYTE);
        expectArray(ints(data.length, i -> i / 10), ints(data.length, i -> got[i]), "the transposed row");
        expectArray(got, data, "the gathered row");
    }

    @Case
    void operandsCombineInRankOrderAtEveryRoot() {
        int expected = digits(size, other -> other + 1);
        for (int root = 0; root < size; root++) {
            int[] result = new int[1];
            world.reduce(new int[] {rank + 1}, result, 1, MPI.INT, append, root);
            IntBuffer inPlace = MPI.newIntBuffer(1).put(0, rank + 1);
            world.iReduce(inPlace, 1, MPI.INT, append, root).waitFor();
            expectEqual(rank == root ? expected : 0, result[0], "the result");
            expectEqual(rank == root ? expected : rank + 1, inPlace.get(0), "the result in place");
        }
        int[] all = {rank + 1};
        int[] upTo = {rank + 1};
        Request.waitAll(
                new Request[] {world.iAllReduce(all, 1, MPI.INT, append), world.iScan(upTo, 1, MPI.INT, append)});
        expectEqual(expected, all[0], "the all-reduced value");
        expectEqual(digits(rank + 1, other -> other + 1), upTo[0], "the scanned value");
    }

    @Case
    void aReduceScatterKeepsRankOrderAndGaps() {
        Datatype gapped = committed(Datatype.createVector(2, 1, 2, MPI.INT));
        int[] data = ints(3 * size, i -> i % 3 == 1 ? -1 : 1 + (rank + i) % 9);
        int[] expected = ints(3, i -> i == 1 ? -1 : digits(size, other -> 1 + (other + 3 * rank + i) % 9));
        int[] share = {-1, -1, -1};
        world.reduceScatter(data, share, ints(size, _ -> 1), gapped, append);
        expectArray(expected, share, "the share");
        world.reduceScatter(data, ints(size, _ -> 1), gapped, append);
        expectArray(expected, Arrays.copyOf(data, 3), "the share in place");
    }

    @Case
    void longPersistentCallsStartInAnyOrder() {
        IntBuffer sums = MPI.newIntBuffer(LONG_COUNT * size);
        int[] blocks = new int[LONG_COUNT * size];
        Prequest[] requests = {
            world.reduceScatterBlockInit(sums, LONG_COUNT, MPI.INT, MPI.SUM, MPI.INFO_NULL),
            world.allToAllvInit(blocks, ints(size, _ -> LONG_COUNT), ints(size, i -> i * LONG_COUNT), MPI.INT, null)
        };
        for (int round = 1; round <= 2; round++) {
            int factor = round;
            sums.put(0, ints(blocks.length, i -> factor * i));
            Arrays.fill(blocks, factor * rank);
            requests[rank % 2].start();
            requests[1 - rank % 2].start();
            Request.waitAll(requests);
            expectArray(
                    ints(LONG_COUNT, i -> size * factor * (rank * LONG_COUNT + i)),
                    ints(LONG_COUNT, sums::get),
                    "the share");
            expectArray(ints(blocks.length, i -> factor * (i / LONG_COUNT)), blocks, "the swapped blocks");
        }
    }

    @Case
    void eachGroupGetsTheOthersSum() {
        int side = rank % 2;
        Intercomm inter = world.createIntercomm(world.split(side, 0), 0, 1 - side, 0);
        int[] sum = new int[LONG_COUNT];
        inter.allReduce(ints(LONG_COUNT, _ -> rank), sum, LONG_COUNT, MPI.INT, MPI.SUM);
        int expected =
                IntStream.range(0, size).filter(other -> other % 2 != side).sum();
        expectArray(ints(LONG_COUNT, _ -> expected), sum, "the remote sum");
        inter.free();
    }

    @Case
    void neighboursOnARingSwapTheirEdges() {
        CartComm ring = world.createCart(new int[] {size}, new boolean[] {true}, false);
        int[] edges = new int[2];
        ring.neighborAllToAll(new int[] {2 * rank, 2 * rank + 1}, 1, MPI.INT, edges, 1, MPI.INT);
        expectArray(new int[] {2 * left + 1, 2 * right}, edges, "the edges");
        ring.free();
    }
}
