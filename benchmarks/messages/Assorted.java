package messages;

import java.util.Arrays;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import timing.Stopwatch;

/**
 * Swaps, halos and the less common collectives, on arrays and two ranks, at sizes that are no powers of two. A name ends in its
 * count of doubles. The argument, if any, is part of a case's name. assorted.c is its twin.
 */
public final class Assorted {
    private static final int DOUBLES = 1 << 20, FACES = 6;
    private static final double[] out = new double[DOUBLES], in = new double[DOUBLES];
    private static Intracomm world;
    private static int rank, peer;
    private static String only;

    private Assorted() {}

    public static void main(String[] args) {
        MPI.Init(args);
        world = MPI.COMM_WORLD;
        rank = world.getRank();
        peer = 1 - rank;
        only = args.length > 0 ? args[0] : "";
        Arrays.fill(out, rank + 1);
        for (int n : new int[] {3, 37, 700, 2900, 23000, 170000}) {
            measure("swap-" + n, 1, () -> world.sendRecv(out, n, MPI.DOUBLE, peer, 0, in, n, MPI.DOUBLE, peer, 0));
        }
        for (int n : new int[] {3, 700, 23000}) {
            measure("scan-" + n, 3, () -> world.scan(out, in, n, MPI.DOUBLE, MPI.SUM));
            measure("gather-" + n, 1, () -> world.gather(out, n, MPI.DOUBLE, in, n, MPI.DOUBLE, 1));
            measure("scatter-" + n, 1, () -> world.scatter(out, n, MPI.DOUBLE, in, n, MPI.DOUBLE, 0));
            measure("redscat-" + n, 2, () -> world.reduceScatterBlock(out, in, n, MPI.DOUBLE, MPI.MAX));
            measure("inplace-" + n, -2, () -> world.allReduce(in, n, MPI.DOUBLE, MPI.MIN));
            measure("allgather-" + n, 1, () -> world.allGather(out, n, MPI.DOUBLE, in, n, MPI.DOUBLE));
            measure("replace-" + n, -2, () -> {
                in[0] = rank - 2;
                world.sendRecvReplace(in, n, MPI.DOUBLE, peer, 0, peer, 0);
            });
        }
        halo(10);
        halo(300);
        Datatype tile = Datatype.createVector(12, 12, 100, MPI.DOUBLE);
        tile.commit();
        measure("tile-144", 1, () -> world.sendRecv(out, 1, tile, peer, 0, in, 1, tile, peer, 0));
        measure("ssend-3", 1, () -> {
            if (rank == 0) world.sSend(out, 3, MPI.DOUBLE, 1, 0);
            else world.recv(in, 3, MPI.DOUBLE, 0, 0);
        });
        lockedPut();
        MPI.Finalize();
    }

    private static void halo(int n) {
        Request[] all = new Request[2 * FACES];
        double[][] faces = new double[FACES][n];
        faces[0] = in;
        measure("halo-" + n, 1, () -> {
            for (int i = 0; i < FACES; i++) all[i] = world.iRecv(faces[i], n, MPI.DOUBLE, peer, i);
            for (int i = 0; i < FACES; i++) all[FACES + i] = world.iSend(out, n, MPI.DOUBLE, peer, i ^ 1);
            Request.waitAll(all);
        });
    }

    private static void lockedPut() {
        if (!"put-get-locked-20".contains(only)) return;
        Win win = Win.allocate(8 * 20, 8, MPI.INFO_NULL, world);
        measure("put-get-locked-20", 2, () -> {
            win.lock(MPI.LOCK_EXCLUSIVE, peer, 0);
            win.put(out, 10, MPI.DOUBLE, peer, 0L, 10, MPI.DOUBLE);
            win.unlock(peer);
            win.lock(MPI.LOCK_SHARED, peer, 0);
            win.get(in, 10, MPI.DOUBLE, peer, 0L, 10, MPI.DOUBLE);
            win.unlock(peer);
        });
        win.free();
    }

    /** Afterwards, rank 1 must have the expected value at the start of its input. */
    private static void measure(String name, double expected, Runnable step) {
        if (!name.contains(only)) return;
        in[0] = rank - 2;
        Stopwatch.STANDARD.measure(name, 1, step);
        if (rank == 1 && in[0] != expected) throw new AssertionError(name + ": wrong data");
    }
}
