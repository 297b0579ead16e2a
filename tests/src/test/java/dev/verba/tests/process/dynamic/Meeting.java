package dev.verba.tests.process.dynamic;

import static dev.verba.tests.process.dynamic.Checks.expect;
import static dev.verba.tests.process.dynamic.Checks.visit;

import mpi.Comm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Session;

/** One of two jobs that meet by a published name. Takes its role, the name and the transport. */
public final class Meeting {
    private Meeting() {}

    public static void main(String[] args) {
        // The client never calls Init, and has one session after another.
        if (args[0].equals("client")) {
            for (int round = 0; round < 2; round++) {
                try (Session session = Session.init(MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL);
                        Intracomm world = Comm.createFromGroup(
                                Group.fromSessionPset(session, "mpi://WORLD"),
                                "client",
                                MPI.INFO_NULL,
                                MPI.ERRORS_ARE_FATAL)) {
                    expect(false, MPI.isInitialized());
                    Checks.expectNoWorld("before MPI.Init");
                    visit(world.connect(Intracomm.lookupName(args[1]), 0), true, args[2]);
                }
            }
            return;
        }
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        if (args[0].equals("dying")) {
            world.connect(Intracomm.lookupName(args[1]), 0).barrier();
            Runtime.getRuntime().halt(9);
        }
        String port = Intracomm.openPort();
        Intracomm.publishName(args[1], port);
        System.out.println("published by " + ProcessHandle.current().pid());
        if (args[0].equals("server")) {
            visit(world.accept(port, 0), false, args[2]);
            visit(world.accept(port, 0), false, args[2]);
            Intracomm.unpublishName(args[1], port);
            Intracomm.closePort(port);
        } else {
            Intercomm client = world.accept(port, 0);
            client.barrier();
            client.barrier();
        }
        MPI.Finalize();
    }
}
