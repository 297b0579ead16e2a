package dev.verba.tests.process.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.MPI;

/** Sums 1 GiB over two ranks in three ways, checks every element, and prints how far resident memory has risen. */
public final class HugeAllReduce {
    private static final int COUNT = (1 << 30) / Double.BYTES;
    private static final int BLOCK = 15;
    private static final int STRIDE = 16;
    private static final int BLOCKS = Math.ceilDiv(COUNT, BLOCK);

    private HugeAllReduce() {}

    public static void main(String[] args) throws IOException {
        // Java zeroes these, so they are resident. All that follows counts, the library's start included.
        double[] out = new double[BLOCKS * STRIDE];
        double[] in = new double[BLOCKS * STRIDE];
        long baseKib = statusKib("VmRSS");
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        for (int i = 0; i < out.length; i++) {
            out[i] = (rank + 1.0) * i;
        }

        Datatype strided = Datatype.createVector(BLOCKS, BLOCK, STRIDE, MPI.DOUBLE);
        strided.commit();
        MPI.COMM_WORLD.allReduce(out, in, 1, strided, MPI.SUM);
        for (int i = 0; i < in.length; i++) {
            expect(i % STRIDE < BLOCK ? 3.0 * i : 0, in, i);
        }
        report("strided", baseKib);

        MPI.COMM_WORLD.allReduce(out, in, COUNT, MPI.DOUBLE, MPI.MAX);
        for (int i = 0; i < COUNT; i++) {
            expect(2.0 * i, in, i);
        }
        report("contiguous", baseKib);

        MPI.COMM_WORLD.allReduce(out, COUNT, MPI.DOUBLE, MPI.SUM);
        for (int i = 0; i < out.length; i++) {
            expect((i < COUNT ? 3.0 : rank + 1.0) * i, out, i);
        }
        report("in place", baseKib);
        MPI.Finalize();
    }

    private static void expect(double expected, double[] array, int index) {
        if (array[index] != expected) {
            throw new AssertionError("element " + index + " is " + array[index] + ", not " + expected);
        }
    }

    private static void report(String form, long baseKib) throws IOException {
        System.out.println("peak KiB beyond the buffers, " + form + ": " + (statusKib("VmHWM") - baseKib));
    }

    private static long statusKib(String field) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(field + ":")) {
                return Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IOException("the kernel does not report " + field);
    }
}
