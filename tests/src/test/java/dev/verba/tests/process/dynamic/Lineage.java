package dev.verba.tests.process.dynamic;

import static dev.verba.tests.process.dynamic.Checks.exercise;
import static dev.verba.tests.process.dynamic.Checks.expectTransport;
import static dev.verba.tests.process.dynamic.Checks.spawn;
import static dev.verba.tests.process.dynamic.Checks.visit;

import java.util.List;
import mpi.Comm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Every way in which links between jobs begin and end, with the fewest processes, for where each JVM is dear. Three
 * generations of one rank each link by spawning and through a third party; the middle one exits; the others part, and
 * then meet twice at a port. Takes the transport and the generation.
 */
public final class Lineage {
    private static final int TAG = 7;

    private Lineage() {}

    public static void main(String[] args) {
        MPI.Init(args);
        String transport = args[0];
        int generation = Integer.parseInt(args[1]);
        Intracomm all = generation == 1 ? introduce(transport) : beIntroduced(transport, generation == 2);
        exercise(all, 3);
        long[] middle = {ProcessHandle.current().pid()};
        all.bcast(middle, 1, MPI.LONG, 1);
        Intracomm rest = all.split(generation == 1 ? MPI.UNDEFINED : 0, 0);
        all.disconnect();
        if (generation != 1) {
            ProcessHandle.of(middle[0]).ifPresent(process -> process.onExit().join());
            rest.dup().free(); // Frees the link to the one that has gone.
            exercise(rest, 2);
            meetAgain(rest, transport);
        }
        MPI.Finalize();
        System.out.println("generation " + generation + " is content");
    }

    private static Intracomm introduce(String transport) {
        Intercomm parent = Intercomm.getParent();
        Intracomm elder = parent.merge(true);
        Intercomm child = spawn(MPI.COMM_WORLD, Lineage.class, transport, "2");
        Intracomm younger = child.merge(false);
        Intercomm toEldest = elder.createIntercomm(younger, 0, 0, TAG);
        Intracomm all = toEldest.merge(true);
        List.of(toEldest, elder, parent, younger, child).forEach(Comm::disconnect);
        return all;
    }

    private static Intracomm beIntroduced(String transport, boolean youngest) {
        Intercomm toMiddle = youngest ? Intercomm.getParent() : spawn(MPI.COMM_WORLD, Lineage.class, transport, "1");
        Intracomm withMiddle = toMiddle.merge(youngest);
        Intercomm across = youngest
                ? MPI.COMM_SELF.createIntercomm(withMiddle, 0, 0, TAG)
                : withMiddle.createIntercomm(MPI.COMM_WORLD, 0, 1, TAG);
        expectTransport(transport, across);
        Intracomm all = across.merge(youngest);
        List.of(across, withMiddle, toMiddle).forEach(Comm::disconnect);
        return all;
    }

    private static void meetAgain(Intracomm both, String transport) {
        boolean serves = both.getRank() == 0;
        char[] text = new char[MPI.MAX_PORT_NAME];
        if (serves) {
            String opened = Intracomm.openPort();
            opened.getChars(0, opened.length(), text, 0);
        }
        both.bcast(text, text.length, MPI.CHAR, 0);
        String port = new String(text).trim();
        both.disconnect();
        for (int round = 0; round < 2; round++) {
            visit(serves ? MPI.COMM_WORLD.accept(port, 0) : MPI.COMM_WORLD.connect(port, 0), !serves, transport);
        }
    }
}
