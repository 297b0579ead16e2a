package dev.verba.tests.docs;

import mpi.Intracomm;
import mpi.MPI;

/** Runs the fragments whose classes are named, all in one job. */
public final class Fragments {
    private Fragments() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        for (String name : args) {
            world.setErrhandler(MPI.ERRORS_ARE_FATAL);
            Class.forName(name)
                    .getMethod("run", Intracomm.class, int.class, int.class)
                    .invoke(null, world, world.getRank(), world.getSize());
            world.barrier();
        }
        MPI.Finalize();
    }
}
