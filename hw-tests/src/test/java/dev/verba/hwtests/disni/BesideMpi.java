package dev.verba.hwtests.disni;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import mpi.MPI;

/** Two ranks that hold the conversation through DiSNI while an MPI operation is under way. */
public final class BesideMpi {
    private BesideMpi() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        ByteBuffer sum = MPI.newByteBuffer(Integer.BYTES).putInt(0, 20 + rank);
        mpi.Request reduction = MPI.COMM_WORLD.iAllReduce(sum, 1, MPI.INT, MPI.SUM);
        InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(args[0]), 4704);
        if (rank == 0) {
            EndpointLevel.serve(true, address);
        } else {
            Client.visit(() -> EndpointLevel.visit(true, address));
        }
        reduction.waitFor();
        Checks.same(41, sum.getInt(0));
        MPI.Finalize();
        System.out.println("passed: beside MPI, rank " + rank);
    }
}
