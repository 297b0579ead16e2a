package dev.verba.hwtests;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;

/** The Java side of {@code files.c}, for two ranks, each of which has every other int. Takes write or read, and a file. */
final class FileSample {
    private static final int INTS = 1000;
    private static final int TAIL = 8 * INTS;

    private FileSample() {}

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int mode = args[0].equals("write") ? MPI.MODE_CREATE | MPI.MODE_WRONLY : MPI.MODE_RDONLY;
        try (File file = new File(MPI.COMM_WORLD, args[1], mode)) {
            int[] ints = IntStream.range(0, INTS / 2)
                    .map(i -> 70001 * (2 * i + rank) - 5)
                    .toArray();
            Datatype everyFourth = Datatype.createVector(INTS / 2, 1, 4, MPI.INT);
            everyFourth.commit();
            move(file, 4L * rank, MPI.INT, everyFourth, ints);
            move(file, TAIL, MPI.DOUBLE, MPI.DOUBLE, new double[] {-1.5, 0.1, 1e300});
            move(file, TAIL + 24, MPI.LONG, MPI.LONG, new long[] {-2, 0x123456789ABCDEF0L, 3});
            move(file, TAIL + 48, MPI.FLOAT, MPI.FLOAT, new float[] {-1.5f, 0.1f, 1e30f});
            move(file, TAIL + 60, MPI.SHORT, MPI.SHORT, new short[] {-2, 0x1234, 3});
        }
        MPI.Finalize();
    }

    private static void move(File file, long at, Datatype etype, Datatype filetype, Object values) {
        int count = Array.getLength(values);
        file.setView(at, etype, filetype, "external32");
        if (file.getAMode() != MPI.MODE_RDONLY) {
            file.writeAll(values, count, etype);
            return;
        }
        Object got = Array.newInstance(values.getClass().componentType(), count);
        file.readAll(got, count, etype);
        if (!Objects.deepEquals(values, got)) {
            throw new AssertionError("the values from byte " + at + " differ");
        }
    }
}
