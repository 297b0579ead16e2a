package dev.verba.tests.process.dynamic;

import static dev.verba.tests.process.dynamic.Checks.exercise;
import static dev.verba.tests.process.dynamic.Checks.expect;
import static dev.verba.tests.process.dynamic.Checks.expectError;
import static dev.verba.tests.process.dynamic.Checks.expectTransport;
import static dev.verba.tests.process.dynamic.Checks.spawn;

import java.util.List;
import mpi.Comm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/** Two parents spawn two children, which spawn a grandchild; it then meets the parents. Takes the transport and a folder. */
public final class Family {
    private Family() {}

    public static void main(String[] args) {
        MPI.Init(args);
        String role = args.length > 2 ? args[2] : "parent";
        switch (role) {
            case "parent" -> parent(args[0], args[1]);
            case "child" -> child(args[0], args[1]);
            default -> grandchild(args[0]);
        }
        int rank = MPI.COMM_WORLD.getRank();
        MPI.Finalize();
        System.out.println(role + " " + rank + " is content");
    }

    private static void parent(String transport, String folder) {
        Intracomm world = MPI.COMM_WORLD;
        expect(true, Intercomm.getParent().isNull());
        Info elsewhere = new Info();
        elsewhere.set("wdir", folder);
        world.setErrhandler(MPI.ERRORS_RETURN);
        int[] codes = {-1, -1};
        expectError(
                MPI.ERR_SPAWN,
                "no command \"no-such-command\"",
                () -> world.spawn("no-such-command", null, 2, elsewhere, 0, codes));
        expect(new int[] {MPI.ERR_SPAWN, MPI.ERR_SPAWN}, codes);
        expectError(
                MPI.ERR_SPAWN,
                "limit of 4096",
                () -> world.spawn("java", new String[] {"Any"}, 5000, elsewhere, 0, null));
        Info nowhere = new Info();
        nowhere.set("wdir", folder + "/absent");
        expectError(MPI.ERR_SPAWN, "wdir", () -> world.spawn("java", new String[] {"Any"}, 1, nowhere, 0, null));

        String[] argv = {Family.class.getName(), transport, folder, "child"};
        Intercomm children = world.getRank() == 1
                ? world.spawnMultiple(
                        new String[] {"java", "java"},
                        new String[][] {argv, argv},
                        new int[] {1, 1},
                        new Info[] {MPI.INFO_NULL, elsewhere},
                        1,
                        codes)
                : world.spawnMultiple(null, null, null, null, 1, codes);
        expect(new int[] {MPI.SUCCESS, MPI.SUCCESS}, codes);
        expectTransport(transport, children);
        Intracomm both = children.merge(false);
        exerciseParts(both);

        Intercomm toRest = both.createIntercomm(world, 0, 2, 7);
        Intracomm all = toRest.merge(false);
        for (Comm each : List.of(toRest, both, children)) {
            each.disconnect();
        }
        withoutTheChildren(all, true);
    }

    private static void child(String transport, String folder) {
        Intracomm world = MPI.COMM_WORLD;
        expect(world.getRank(), world.getAttr(MPI.APPNUM));
        expect(world.getRank() == 1, System.getProperty("user.dir").equals(folder));
        Intercomm parents = Intercomm.getParent();
        expect("MPI_COMM_PARENT", parents.getName());
        Intracomm both = parents.merge(true);
        exerciseParts(both);

        Intercomm grandchild = spawn(world, Family.class, transport, folder, "grandchild");
        Intracomm younger = grandchild.merge(false);
        Intercomm toParents = both.createIntercomm(younger, 0, 0, 7);
        Intracomm all = toParents.merge(true);
        for (Comm each : List.of(toParents, both, parents, younger, grandchild)) {
            each.disconnect();
        }
        expect(true, Intercomm.getParent().isNull());
        withoutTheChildren(all, false);
    }

    private static void grandchild(String transport) {
        Intracomm younger = Intercomm.getParent().merge(true);
        Intercomm toParents = MPI.COMM_SELF.createIntercomm(younger, 0, 0, 7);
        expectTransport(transport, toParents);
        Intracomm all = toParents.merge(true);
        for (Comm each : List.of(toParents, younger, Intercomm.getParent())) {
            each.disconnect();
        }
        withoutTheChildren(all, true);
    }

    private static void exerciseParts(Intracomm both) {
        try (Intracomm copy = both.dup();
                Intracomm half = both.split(both.getRank() % 2, -both.getRank());
                Intracomm turned = Comm.createFromGroup(
                        both.getGroup().incl(new int[] {2, 0, 3, 1}), "turned", MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL)) {
            exercise(copy, 4);
            exercise(half, 2);
            exercise(turned, 4);
        }
        int[] cell = {-1};
        try (Win window = new Win(cell, 1, 1, MPI.INFO_NULL, both)) {
            window.fence(0);
            window.put(new int[] {both.getRank()}, 1, MPI.INT, (both.getRank() + 1) % 4, 0, 1, MPI.INT);
            window.fence(0);
        }
        expect((both.getRank() + 3) % 4, cell[0]);
    }

    /** The rest go on once the children, through whom they met, have exited. They never disconnect: Finalize does that. */
    private static void withoutTheChildren(Intracomm all, boolean stays) {
        exercise(all, 5);
        long[] pids = new long[5];
        all.allGather(new long[] {ProcessHandle.current().pid()}, 1, MPI.LONG, pids, 1, MPI.LONG);
        Intracomm rest = all.split(stays ? 0 : MPI.UNDEFINED, 0);
        all.disconnect();
        if (stays) {
            ProcessHandle.of(pids[2]).ifPresent(child -> child.onExit().join());
            rest.dup().free(); // Frees the links to those that have gone.
            exercise(rest, 3);
        }
    }
}
