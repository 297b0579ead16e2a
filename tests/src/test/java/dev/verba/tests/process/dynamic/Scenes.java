package dev.verba.tests.process.dynamic;

import static dev.verba.tests.process.dynamic.Checks.exercise;
import static dev.verba.tests.process.dynamic.Checks.expect;
import static dev.verba.tests.process.dynamic.Checks.spawn;
import static dev.verba.tests.process.dynamic.Checks.visit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Comm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Session;

/** Small programs, of which the first argument picks one. */
public final class Scenes {
    private Scenes() {}

    public static void main(String[] args) throws IOException {
        switch (args[0]) {
            case "spawn" -> {
                MPI.Init(args);
                spawn(MPI.COMM_WORLD, Scenes.class, args[1]).barrier();
            }
            case "skipInit" -> System.out.println("no MPI here");
            case "throw" -> {
                MPI.Init(args);
                throw new IllegalStateException("a child's fault");
            }
            case "repeat" -> repeat(Integer.parseInt(args[1]), args[2]);
            case "visit" -> {
                MPI.Init(args);
                Intercomm.getParent().send(new long[] {ProcessHandle.current().pid()}, 1, MPI.LONG, 0, 0);
                visit(Intercomm.getParent(), true, args[1]);
                MPI.Finalize();
            }
            case "rejoin" -> rejoin();
            default -> mixSessions();
        }
    }

    /** Shows after each round how many mailboxes for other jobs are mapped. */
    private static void repeat(int rounds, String transport) throws IOException {
        MPI.Init(null);
        for (int round = 0; round < rounds; round++) {
            Intercomm child = spawn(MPI.COMM_WORLD, Scenes.class, "visit", transport);
            long[] pid = new long[1];
            child.recv(pid, 1, MPI.LONG, 0, 0);
            visit(child, false, transport);
            ProcessHandle.of(pid[0]).ifPresent(process -> process.onExit().join());
            System.out.println("mapped "
                    + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(line -> line.contains("-guests"))
                            .count());
        }
        MPI.Finalize();
    }

    /** A session that begins before Init and, on one rank, outlasts Finalize. */
    private static void mixSessions() {
        Session early = Session.init(MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL);
        Intracomm comm = worldOf(early);
        expect(MPI.THREAD_FUNNELED, MPI.InitThread(null, MPI.THREAD_FUNNELED));
        expect(MPI.CONGRUENT, Comm.compare(comm, MPI.COMM_WORLD));
        boolean outlasts = comm.getRank() == 0;
        exercise(comm, 2);
        Intracomm own = Comm.createFromGroup(
                Group.fromSessionPset(early, "mpi://SELF"), "own", MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL);
        if (!outlasts) {
            early.Finalize();
        }
        MPI.Finalize();
        expect(true, MPI.isFinalized());
        Checks.expectNoWorld("after MPI.Finalize");
        if (outlasts) {
            exercise(own, 1);
            early.Finalize();
        }
    }

    private static void rejoin() {
        MPI.Init(null);
        MPI.Finalize();
        try (Session late = Session.init(MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL)) {
            exercise(worldOf(late), 2);
        }
    }

    private static Intracomm worldOf(Session session) {
        return Comm.createFromGroup(
                Group.fromSessionPset(session, "mpi://WORLD"), "world", MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL);
    }
}
