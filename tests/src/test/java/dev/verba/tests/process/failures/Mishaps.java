package dev.verba.tests.process.failures;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Span;
import mpi.Win;

/** Programs that ask for errors to be returned, and in which some process dies. The first argument names one. */
public final class Mishaps {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private Mishaps() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        MPI.Init(args);
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        switch (args[0]) {
            case "replace" -> replaceTwice(WORLD, 0);
            case "replacement" -> replaceTwice(merge(Intercomm.getParent(), true), Integer.parseInt(args[1]));
            case "pause" -> pause(args[1]);
            case "unwatched" -> dieBehindTheLaunchersBack();
            case "abort" -> abortBesideASlowExit();
            case "window" -> dieWithALock();
            case "parent" -> outliveChildren();
            case "child" -> dieAsChild(args[1]);
            case "server" -> outliveClient();
            case "client" -> dieAsClient(args[1]);
            case "hang" -> {
                if (WORLD.getRank() == 1) {
                    Signals.die();
                }
                WORLD.barrier();
            }
            default -> Signals.die();
        }
        MPI.Finalize();
    }

    private static MPIException expectDeath(Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (e.getErrorClass() == MPI.ERR_PROC_FAILED) {
                return e;
            }
            throw e;
        }
        throw new AssertionError("The call has succeeded.");
    }

    private static Intercomm spawn(Intracomm parents, int count, String scene, Object detail) {
        String[] words = {Mishaps.class.getName(), scene, detail.toString()};
        return parents.spawn("java", words, count, MPI.INFO_NULL, 0, null);
    }

    private static Intracomm merge(Intercomm both, boolean high) {
        both.setErrhandler(MPI.ERRORS_RETURN);
        return both.merge(high);
    }

    /** Rank 0 dies, and then the rank that has replaced it. */
    private static void replaceTwice(Intracomm first, int replaced) {
        Intracomm comm = first;
        for (int turn = replaced; turn < 2; turn++) {
            comm.agree(0);
            if (comm.getRank() == (turn == 0 ? 0 : comm.getSize() - 1)) {
                Signals.die();
            }
            expectDeath(comm::barrier);
            comm = merge(spawn(comm.shrink(), 1, "replacement", turn + 1), false);
        }
        int[] ranks = comm.allGather(WORLD.getRank() + 10 * replaced);
        if (comm.getRank() == 0) {
            System.out.println(Arrays.toString(ranks));
        }
    }

    private static void pause(String seconds) throws IOException, InterruptedException {
        WORLD.barrier();
        if (WORLD.getRank() == 1) {
            new ProcessBuilder("sh", "-c", "kill -STOP $PPID; sleep $0; kill -CONT $PPID", seconds)
                    .start()
                    .waitFor();
        }
        System.out.println(
                WORLD.allReduce(1, MPI.SUM) + " live, " + WORLD.getFailed().getSize() + " dead");
    }

    private static void dieBehindTheLaunchersBack() throws IOException, InterruptedException {
        WORLD.barrier();
        if (WORLD.getRank() == 0) {
            signalLauncher("STOP");
        }
        WORLD.agree(0);
        if (WORLD.getRank() == 1) {
            Signals.die();
        }
        expectDeath(() -> WORLD.recv(Span.of(new int[1]), 1, 0));
        System.out.println(WORLD.shrink().allReduce(WORLD.getRank() + 1, MPI.SUM));
        signalLauncher("CONT");
    }

    private static void signalLauncher(String name) throws IOException, InterruptedException {
        long launcher = ProcessHandle.current().parent().orElseThrow().pid();
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + launcher).start().waitFor();
    }

    private static void abortBesideASlowExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LockSupport.parkNanos(500_000_000)));
        WORLD.agree(0);
        if (WORLD.getRank() == 1) {
            WORLD.abort(7);
        }
        System.out.println(expectDeath(WORLD::barrier));
    }

    private static void dieWithALock() {
        IntBuffer data = MPI.newIntBuffer(1 << 16);
        Win win = Win.allocate(4 << 16, 4, MPI.INFO_NULL, WORLD);
        win.setErrhandler(MPI.ERRORS_RETURN);
        if (WORLD.getRank() == 0) {
            win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
        }
        WORLD.agree(0);
        if (WORLD.getRank() == 0) {
            Signals.die();
        }
        expectDeath(() -> {
            win.lock(MPI.LOCK_SHARED, WORLD.getRank() - 1, 0);
            while (true) {
                win.get(data, data.capacity(), MPI.INT, WORLD.getRank() - 1, 0, data.capacity(), MPI.INT);
                win.flush(WORLD.getRank() - 1);
            }
        });
        win.free();
        System.out.println(WORLD.shrink().getSize() + " have freed it");
    }

    private static void outliveChildren() {
        Intercomm connected = spawn(WORLD, 2, "child", "connected");
        expectDeath(() -> connected.recv(Span.of(new int[1]), 0, 0));
        expectDeath(() -> connected.recv(Span.of(new int[1]), 1, 0));
        connected.disconnect();
        Intercomm disconnected = spawn(WORLD, 1, "child", "disconnected");
        disconnected.send(Span.of(new long[] {ProcessHandle.current().pid()}), 0, 0);
        disconnected.disconnect();
        System.out.println("outlived");
    }

    private static void dieAsChild(String state) throws InterruptedException {
        if (state.equals("disconnected")) {
            long[] parent = new long[1];
            Intercomm.getParent().recv(Span.of(parent), 0, 0);
            Intercomm.getParent().disconnect();
            // The parent's job is over by then, and must still count.
            ProcessHandle.of(parent[0]).ifPresent(process -> process.onExit().join());
        }
        if (WORLD.getRank() == 0) {
            Signals.die();
        }
        Thread.sleep(Long.MAX_VALUE);
    }

    private static void outliveClient() {
        String port = Intracomm.openPort();
        System.out.println(port);
        Intercomm client = WORLD.accept(port, 0);
        System.err.println(expectDeath(() -> client.recv(Span.of(new int[1]), 0, 0)));
        System.out.println("outlived " + client.getFailed().getSize());
    }

    private static void dieAsClient(String port) {
        WORLD.connect(port, 0);
        Intracomm.publishName("name of " + ProcessHandle.current().pid(), port);
        Signals.die();
    }
}
