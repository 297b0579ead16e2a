package dev.verba.tests.hook;

import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** A program of one rank that knows nothing of tools. */
public final class Traced {
    private Traced() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        System.out.println("size " + world.getSize());

        // Inside the library, this iSend and waitAny each call another public method.
        Request send = world.iSend(MPI.newIntBuffer(1).put(0, 42), 1, MPI.INT, 0, 7);
        int[] in = {-1};
        world.recv(in, 1, MPI.INT, 0, 7);
        Request.waitAny(new Request[] {send});
        System.out.println("received " + in[0]);

        world.setErrhandler(MPI.ERRORS_RETURN);
        try {
            world.send(in, 1, MPI.INT, 5, 0);
        } catch (MPIException e) {
            System.out.println("caught error class " + e.getErrorClass());
        }
        MPI.Finalize();
    }
}
