package dev.verba.hwtests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.IntBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/**
 * Two ranks outlive shell commands that break the network. The arguments are a seed, and then pairs of a {@link Traffic} and a
 * command. Rank 0 runs the command at a seeded instant of that traffic. After a checked round of every kind, it prints what carries
 * the link.
 */
public final class Outage {
    private static final int INTS = 1 << 17;
    private static final int SHORT_MESSAGES = 40;

    enum Traffic {
        EAGER,
        RENDEZVOUS,
        WINDOW,
        COLLECTIVE
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int peer = 1 - rank;
    private final IntBuffer out = MPI.newIntBuffer(INTS);
    private final IntBuffer in = MPI.newIntBuffer(INTS);
    private final IntBuffer exposed = MPI.newIntBuffer(INTS + 1);
    private final Win win = new Win(exposed, INTS + 1, 1, MPI.INFO_NULL, world);
    private int rounds;
    private int accumulates;

    private Outage() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Outage job = new Outage();
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[0]));
        job.roundOfEach();
        for (int i = 1; i < args.length; i += 2) {
            Traffic traffic = Traffic.valueOf(args[i]);
            long start = System.nanoTime();
            job.round(traffic);
            job.outlive(traffic, args[i + 1], random.nextLong(System.nanoTime() - start));
        }
        job.win.free();
        MPI.Finalize();
    }

    private void outlive(Traffic traffic, String command, long delayNanos) {
        CompletableFuture<Process> mishap = rank != 0
                ? new CompletableFuture<>()
                : CompletableFuture.supplyAsync(
                                () -> start(command),
                                CompletableFuture.delayedExecutor(delayNanos, TimeUnit.NANOSECONDS))
                        .thenCompose(Process::onExit);
        boolean[] over = {false};
        while (!over[0]) {
            over[0] = mishap.isDone();
            world.bcast(over, 1, MPI.BOOLEAN, 0);
            round(traffic);
        }
        roundOfEach();
        if (rank == 0) {
            require(mishap.join().exitValue() == 0, "the status of " + command);
            System.out.println("all is right over " + world.getTransport(peer));
        }
    }

    private static Process start(String command) {
        try {
            return new ProcessBuilder("sh", "-c", command).inheritIO().start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void roundOfEach() {
        for (Traffic traffic : Traffic.values()) {
            round(traffic);
        }
    }

    private void round(Traffic traffic) {
        rounds++;
        int count = traffic == Traffic.EAGER ? SHORT_MESSAGES : INTS;
        int[] mine = Ring.values(2 * rounds + rank, count);
        int[] theirs = Ring.values(2 * rounds + peer, count);
        out.put(0, mine);
        switch (traffic) {
            case EAGER -> swapWords(mine, theirs);
            case RENDEZVOUS -> swapBulk(mine, theirs);
            case WINDOW -> useWindow(mine, theirs);
            case COLLECTIVE -> reduce(mine, theirs);
        }
    }

    private void swapWords(int[] mine, int[] theirs) {
        for (int value : mine) {
            world.send(new int[] {value}, 1, MPI.INT, peer, 0);
        }
        for (int i = 0; i < theirs.length; i++) {
            int[] word = new int[1];
            world.recv(word, 1, MPI.INT, peer, 0);
            require(word[0] == theirs[i], "short message " + i);
        }
    }

    /** One message goes with no copy, and one through the pools. */
    private void swapBulk(int[] mine, int[] theirs) {
        int[] copy = new int[INTS];
        Request.waitAll(new Request[] {
            world.iSend(out, INTS, MPI.INT, peer, 1),
            world.iSend(mine, INTS, MPI.INT, peer, 1),
            world.iRecv(in, INTS, MPI.INT, peer, 1),
            world.iRecv(copy, INTS, MPI.INT, peer, 1)
        });
        Ring.check(in, theirs);
        Ring.check(IntBuffer.wrap(copy), theirs);
    }

    private void useWindow(int[] mine, int[] theirs) {
        win.fence(0);
        win.put(out, INTS, MPI.INT, peer, 0, INTS, MPI.INT);
        for (int i = 0; i < SHORT_MESSAGES; i++, accumulates++) {
            win.accumulate(new int[] {1}, 1, MPI.INT, peer, INTS, 1, MPI.INT, MPI.SUM);
        }
        win.fence(0);
        Ring.check(exposed.slice(0, INTS), theirs);
        require(exposed.get(INTS) == accumulates, "the number of accumulates");
        win.get(in, INTS, MPI.INT, peer, 0, INTS, MPI.INT);
        win.fence(MPI.MODE_NOSUCCEED);
        Ring.check(in, mine);
    }

    private void reduce(int[] mine, int[] theirs) {
        int[] sums = mine.clone();
        world.allReduce(sums, INTS, MPI.INT, MPI.SUM);
        for (int i = 0; i < INTS; i++) {
            require(sums[i] == mine[i] + theirs[i], "a sum");
        }
    }

    private void require(boolean right, String what) {
        if (!right) {
            throw new AssertionError(what + " is wrong in round " + rounds);
        }
    }
}
