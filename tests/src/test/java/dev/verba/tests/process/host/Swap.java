package dev.verba.tests.process.host;

import java.nio.IntBuffer;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.MPI;

/** Two ranks swap 1 MiB off the heap, check it, and print the transport that carried it. */
public final class Swap {
    private static final int COUNT = 1 << 18;

    private Swap() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int peer = 1 - world.getRank();
        IntBuffer out = MPI.newIntBuffer(COUNT).put(0, numbers(world.getRank()));
        IntBuffer in = MPI.newIntBuffer(COUNT);
        world.sendRecv(out, COUNT, MPI.INT, peer, 0, in, COUNT, MPI.INT, peer, 0);
        if (!in.equals(IntBuffer.wrap(numbers(peer)))) {
            throw new AssertionError("the data is wrong");
        }
        System.out.println("swapped over " + world.getTransport(peer));
        MPI.Finalize();
    }

    private static int[] numbers(int rank) {
        return IntStream.range(rank * COUNT, (rank + 1) * COUNT).toArray();
    }
}
