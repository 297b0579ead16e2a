package programs;

import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import timing.Stopwatch;

/** An {@code allReduce} of 8 bytes and one of 64 KiB, with little else for the JIT to do. crowded.c is its twin. */
public final class Crowded {
    private static final int LONG_COUNT = 1 << 13;

    private Crowded() {}

    public static void main(String[] args) {
        MPI.Init(args);
        measure("allreduce-8B", 1);
        measure("allreduce-64KiB", LONG_COUNT);
        MPI.Finalize();
    }

    private static void measure(String name, int count) {
        Intracomm world = MPI.COMM_WORLD;
        DoubleBuffer out = MPI.newDoubleBuffer(count);
        DoubleBuffer in = MPI.newDoubleBuffer(count);
        for (int i = 0; i < count; i++) {
            out.put(i, world.getRank() + 1);
        }
        Stopwatch.STANDARD.measure(name, 1, () -> world.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM));
        double sum = world.getSize() * (world.getSize() + 1) / 2.0;
        if (in.get(0) != sum || in.get(count - 1) != sum) {
            throw new IllegalStateException(name + ": wrong data");
        }
    }
}
