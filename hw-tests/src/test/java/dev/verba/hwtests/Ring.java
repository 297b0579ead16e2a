package dev.verba.hwtests;

import java.nio.IntBuffer;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;

/** An MPI program that passes messages of each protocol round a ring, and checks them. */
public final class Ring {
    private static final int LARGE = 300_001;
    private static final int DIRECT_ROUNDS = 2;

    static final String SUCCESS = "every message was right";

    /** The least that each rank sends. */
    static final long BYTES_SENT = (1L + DIRECT_ROUNDS) * LARGE * Integer.BYTES;

    private Ring() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;

        for (int count : new int[] {1, 1000, LARGE}) {
            int[] in = new int[count];
            world.sendRecv(values(rank, count), count, MPI.INT, next, 0, in, count, MPI.INT, previous, 0);
            check(IntBuffer.wrap(in), values(previous, count));
        }

        IntBuffer out = MPI.newIntBuffer(LARGE);
        IntBuffer in = MPI.newIntBuffer(LARGE);
        for (int round = 1; round <= DIRECT_ROUNDS; round++) {
            out.put(0, values(round * size + rank, LARGE));
            world.sendRecv(out, LARGE, MPI.INT, next, 0, in, LARGE, MPI.INT, previous, 0);
            check(in, values(round * size + previous, LARGE));
        }

        int[] sum = {rank + 1};
        world.allReduce(sum, 1, MPI.INT, MPI.SUM);
        check(IntBuffer.wrap(sum), new int[] {size * (size + 1) / 2});
        MPI.Finalize();
        if (rank == 0) {
            System.out.println(SUCCESS);
        }
    }

    private static int[] values(int seed, int count) {
        return IntStream.range(0, count).map(i -> 31 * i + seed + 1).toArray();
    }

    private static void check(IntBuffer actual, int[] expected) {
        int wrong = actual.mismatch(IntBuffer.wrap(expected));
        if (wrong >= 0) {
            throw new AssertionError("element " + wrong + " of " + expected.length + " is wrong");
        }
    }
}
