package dev.verba.tests.check;

import mpi.Datatype;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/** A program that deserves every warning, and nothing worse. */
final class Untidy {
    private Untidy() {}

    @Scenario(ranks = 3)
    static void leavesThingsLyingAbout(Intracomm world, int rank) {
        for (int i = 0; i < 2; i++) {
            world.bcast(new long[1], 2, MPI.INT, 0); // array
            Datatype.createContiguous(2, MPI.INT); // type
        }
        Info hints = new Info(); // info
        hints.set("no_lock", "true");
        hints.set("same_size", "true");
        new Win(new int[1], 1, 1, hints, world).free(); // window
        world.dup(); // dup
        if (rank == 1) {
            world.iRecv(new int[1], 1, MPI.INT, 0, 1); // request
            world.bSend(new int[1], 1, MPI.INT, 2, 4); // lost
        }
    }
}
