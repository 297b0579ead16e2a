package dev.verba.hwtests;

import java.io.IOException;
import java.nio.IntBuffer;
import mpi.Intracomm;
import mpi.MPI;

/** Rank 0 runs each argument in a shell and then sends a short message. Rank 1 sends nothing until it has them all. */
public final class Monologue {
    private static final int INTS = 4;

    private Monologue() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        world.barrier();
        report(world, "began");
        for (int i = 0; i < args.length; i++) {
            if (world.getRank() == 0) {
                if (new ProcessBuilder("sh", "-c", args[i]).inheritIO().start().waitFor() != 0) {
                    throw new IOException(args[i] + " has failed");
                }
                world.send(Ring.values(i, INTS), INTS, MPI.INT, 1, 0);
            } else {
                int[] message = new int[INTS];
                world.recv(message, INTS, MPI.INT, 0, 0);
                Ring.check(IntBuffer.wrap(message), Ring.values(i, INTS));
            }
        }
        world.barrier();
        report(world, "all is right");
        MPI.Finalize();
    }

    private static void report(Intracomm world, String what) {
        if (world.getRank() == 0) {
            System.out.println(what + " over " + world.getTransport(1));
        }
    }
}
