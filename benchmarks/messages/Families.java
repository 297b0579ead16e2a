package messages;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import mpi.Span;
import mpi.Win;
import timing.Stopwatch;

/**
 * A case or two from each family of calls that the other suites leave out, through {@code Span} and scalars. A name ends in the
 * number of doubles. The argument, if any, picks the cases whose names contain it. families.c is its twin.
 */
public final class Families {
    private static final int DOUBLES = 1 << 16, MANY = 8;
    private static final double[] out = new double[DOUBLES], in = new double[DOUBLES];
    private static Intracomm world;
    private static int rank, peer;
    private static String only;

    private Families() {}

    public static void main(String[] args) {
        MPI.InitThread(args, System.getenv("BENCHMARK_MULTIPLE") == null ? MPI.THREAD_SINGLE : MPI.THREAD_MULTIPLE);
        world = MPI.COMM_WORLD;
        rank = world.getRank();
        peer = 1 - rank;
        only = args.length > 0 ? args[0] : "";
        Arrays.fill(out, rank + 1);
        MPI.attachBuffer(new byte[64 * DOUBLES]);
        CartComm ring = world.createCart(new int[] {2}, new boolean[] {true}, false);
        measure("scalar", 1, () -> in[0] = world.allReduce(out[0], MPI.SUM));
        for (int n : new int[] {50, 5100}) {
            messages(n);
            collectives(n, ring);
            localWork(n);
        }
        try (Win allocated = Win.allocate(8 * DOUBLES, 8, MPI.INFO_NULL, world)) {
            accesses("allocated", allocated);
        }
        DoubleBuffer own = MPI.newDoubleBuffer(DOUBLES);
        try (Win created = new Win(Span.of(own), null, world)) {
            accesses("created", created);
        }
        MPI.Finalize();
    }

    private static void messages(int n) {
        Span sent = Span.of(out, 0, n), received = Span.of(in, 0, n);
        int above = rank == 1 ? 0 : MPI.PROC_NULL, below = rank == 0 ? 1 : MPI.PROC_NULL;
        measure("shift", n, () -> {
            world.sendRecv(sent, above, 0, received, below, 0);
            world.sendRecv(sent, below, 0, received, above, 0);
        });
        measure("bsend", n, () -> {
            world.bSend(sent, peer, 0);
            world.recv(received, peer, 0);
        });
        measure("mprobe", n, () -> {
            Request send = world.iSend(sent, peer, 0);
            Message message = new Message();
            message.mProbe(MPI.ANY_SOURCE, 0, world);
            message.mRecv(received);
            send.waitFor();
        });
        Request[] all = new Request[2 * MANY];
        measure("waitany", n, () -> {
            for (int i = 0; i < MANY; i++) all[i] = world.iRecv(Span.of(in, i * n, n), peer, i);
            for (int i = 0; i < MANY; i++) all[MANY + i] = world.iSend(sent, peer, MANY - 1 - i);
            for (int i = 0; i < all.length; i++) Request.waitAny(all);
        });
        measure("test", n, () -> {
            Request receive = world.iRecv(received, peer, 0);
            world.send(sent, peer, 0);
            while (!receive.test()) {}
        });
    }

    private static void collectives(int n, CartComm ring) {
        Span sent = Span.of(out, 0, n), received = Span.of(in, 0, n);
        int[] counts = {n, n / 2}, places = {0, n};
        measure("bcasts", n, () -> {
            world.bcast(rank == 0 ? sent : received, 0);
            world.bcast(rank == 1 ? sent : received, 1);
        });
        measure("reduces", n, () -> {
            world.reduce(sent, received, MPI.PROD, 0);
            world.reduce(sent, received, MPI.PROD, 1);
        });
        measure(
                "ialltoall",
                n,
                () -> world.iAllToAll(out, n, MPI.DOUBLE, in, n, MPI.DOUBLE).waitFor());
        measure("allgatherv", n, () -> world.allGatherv(out, counts[rank], MPI.DOUBLE, in, counts, places, MPI.DOUBLE));
        measure("neighbours", n, () -> ring.neighborAllGather(out, n, MPI.DOUBLE, in, n, MPI.DOUBLE));
    }

    private static void localWork(int n) {
        measure("type", n, () -> {
            Datatype column = Datatype.createVector(n, 1, 3, MPI.DOUBLE);
            column.commit();
            world.sendRecv(out, 1, column, peer, 0, in, 1, column, peer, 0);
            column.free();
        });
        byte[] packed = new byte[8 * n];
        measure("pack", n, () -> {
            world.pack(out, n, MPI.DOUBLE, packed, 0);
            world.unpack(packed, 0, in, n, MPI.DOUBLE);
        });
    }

    private static void accesses(String kind, Win win) {
        Group other = world.getGroup().incl(new int[] {peer});
        for (int n : new int[] {2, 5100}) {
            measure(kind + "-pscw", n, () -> {
                win.post(other, 0);
                win.start(other, 0);
                win.put(out, n, MPI.DOUBLE, peer, 0L, n, MPI.DOUBLE);
                win.complete();
                win.waitFor();
                win.fence(0);
                win.get(in, n, MPI.DOUBLE, peer, 0L, n, MPI.DOUBLE);
                win.fence(MPI.MODE_NOSUCCEED);
            });
            win.lockAll(0);
            measure(kind + "-put-get", n, () -> {
                win.put(out, n, MPI.DOUBLE, peer, 0L, n, MPI.DOUBLE);
                win.flush(peer);
                win.get(in, n, MPI.DOUBLE, peer, 0L, n, MPI.DOUBLE);
                win.flush(peer);
            });
            measure(kind + "-accumulate", n, () -> {
                win.accumulate(out, n, MPI.DOUBLE, peer, 0L, n, MPI.DOUBLE, MPI.SUM);
                win.flush(peer);
                in[0] = 1;
            });
            win.unlockAll();
            world.barrier();
        }
    }

    private static void measure(String kind, int n, Runnable step) {
        String name = kind + "-" + n;
        if (name.contains(only)) {
            in[0] = 0;
            Stopwatch.STANDARD.measure(name, 1, step);
            if (!(in[0] >= 1)) throw new AssertionError("no data in " + name);
        }
    }
}
