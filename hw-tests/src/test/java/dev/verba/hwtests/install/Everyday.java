package dev.verba.hwtests.install;

import java.nio.IntBuffer;
import java.util.Arrays;
import mpi.File;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Span;
import mpi.Win;

/** Uses each part of the library that has a Linux call behind it. With an argument, rank 1 fails instead. */
public final class Everyday {
    private static final int LONG_MESSAGE_INTS = 1 << 20;

    private Everyday() {}

    public static void main(String[] args) {
        try (Library library = MPI.start(args)) {
            Intracomm world = library.world();
            if (args.length > 0 && world.getRank() == 1) {
                throw new IllegalStateException(args[0]);
            }
            String report = "message " + longMessage(world) + ", window " + window(world) + ", file " + file(world);
            if (world.getRank() == 0 && !MPI.getProcessorName().isEmpty()) {
                IO.println(world.getTransport(1) + ": " + report);
            }
        }
    }

    private static int longMessage(Intracomm world) {
        IntBuffer data = MPI.newIntBuffer(LONG_MESSAGE_INTS);
        data.put(LONG_MESSAGE_INTS - 1, 40 + world.getRank());
        world.bcast(Span.of(data), 1);
        return data.get(LONG_MESSAGE_INTS - 1);
    }

    private static int window(Intracomm world) {
        try (Win win = Win.allocate(Integer.BYTES, Integer.BYTES, MPI.INFO_NULL, world)) {
            win.fence(0);
            win.accumulate(new int[] {1 + world.getRank()}, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
            win.fence(0);
            return win.getMemory().getBuffer().asIntBuffer().get(0);
        }
    }

    private static String file(Intracomm world) {
        try (File file = new File(world, "data", MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE)) {
            int[] all = new int[1 + world.getSize()];
            file.preallocate((long) all.length * Integer.BYTES);
            file.setAtomicity(true);
            file.writeShared(new int[] {1 + world.getRank()}, 1, MPI.INT);
            world.barrier();
            file.readAtAll(0, Span.of(all));
            Arrays.sort(all);
            return Arrays.toString(all);
        }
    }
}
