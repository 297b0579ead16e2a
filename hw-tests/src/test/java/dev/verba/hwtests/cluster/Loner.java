package dev.verba.hwtests.cluster;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import mpi.Comm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A job of one rank, which meets its twin on the other host: by {@code join}, and then at a port unless that has failed. */
public final class Loner {
    private static final int PORT = 7000;

    private Loner() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        boolean serves = MPI.getProcessorName().equals("node1");
        try (Socket socket = serves ? answer() : call()) {
            greet(Comm.join(socket), serves);
            if (serves) {
                String port = Intracomm.openPort();
                new DataOutputStream(socket.getOutputStream()).writeUTF(port);
                greet(MPI.COMM_SELF.accept(port, 0), true);
            } else {
                greet(MPI.COMM_SELF.connect(new DataInputStream(socket.getInputStream()).readUTF(), 0), false);
            }
        } catch (MPIException e) {
            System.out.println(e.getMessage());
        }
        MPI.Finalize();
    }

    private static void greet(Intercomm other, boolean serves) {
        int[] number = {serves ? 1 : 2};
        other.sendRecvReplace(number, 1, MPI.INT, 0, 0, 0, 0);
        System.out.println(MPI.getProcessorName() + " met node" + number[0] + " by " + other.getTransport(0));
        other.disconnect();
    }

    private static Socket answer() throws IOException {
        try (ServerSocket server = new ServerSocket(PORT)) {
            return server.accept();
        }
    }

    private static Socket call() throws IOException, InterruptedException {
        while (true) {
            try {
                return new Socket(InetAddress.getAllByName("node1")[0], PORT);
            } catch (ConnectException _) {
                Thread.sleep(50);
            }
        }
    }
}
