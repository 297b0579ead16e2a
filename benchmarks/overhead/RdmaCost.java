package overhead;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ThreadRanks;
import timing.Spread;

/**
 * What the library itself spends on an 8-byte message over RDMA, from {@code send} to the card and from the card to the
 * return of {@code recv}. Two ranks, which are threads on {@link NullVerbs}, take turns, so neither's time holds a wait.
 * The argument is the parameter {@code btl}: with TCP in it, the link is one that can move.
 */
public final class RdmaCost {
    private static final int BURST = 64;
    private static final int TURNS = 2000;
    private static final int WARM_UP_ROUNDS = 15;
    private static final int ROUNDS = 9;
    private static final AtomicInteger TURN = new AtomicInteger();
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Intracomm comm;
    private final long[] value = new long[1];
    private int turn;
    private long sent;
    private long received;
    private long lastRoundBytes;

    private RdmaCost(Intracomm comm) {
        this.comm = comm;
        turn = comm.getRank();
    }

    public static void main(String[] args) {
        ThreadRanks.of(2).with("btl", args[0]).within(Duration.ofMinutes(5)).run(world -> {
            Intracomm comm = world.dup();
            comm.barrier();
            if (!comm.getTransport(1 - comm.getRank()).equals("rdma")) {
                throw new AssertionError("the link does not use RDMA");
            }
            new RdmaCost(comm).report();
        });
    }

    private void report() {
        Spread nanos = Spread.ofRounds(WARM_UP_ROUNDS, ROUNDS, this::roundNanos);
        for (; comm.getRank() == 0 && received < sent; received++) {
            comm.recv(value, 1, MPI.LONG, 1, 0); // The last burst, which had no turn after it.
        }
        if (comm.getRank() == 1) {
            System.out.printf(
                    Locale.ROOT, "%s ns, %.1f bytes allocated%n", nanos, (double) lastRoundBytes / (TURNS * BURST));
        }
    }

    /** {@return the time of a send and a receive} */
    private double roundNanos() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        long spent = 0;
        for (int i = 0; i < TURNS; i++) {
            spent += takeTurn();
        }
        lastRoundBytes = THREADS.getCurrentThreadAllocatedBytes() - before;
        return (double) spent / (TURNS * BURST);
    }

    /** {@return the processor nanoseconds spent receiving the other's burst and sending one} */
    @SuppressWarnings("ThreadPriorityCheck") // The other rank may need this core.
    private long takeTurn() {
        while (TURN.get() != turn) {
            Thread.yield();
        }
        int peer = 1 - turn % 2;
        long start = THREADS.getCurrentThreadCpuTime();
        for (int i = 0; i < BURST && turn > 0; i++) {
            comm.recv(value, 1, MPI.LONG, peer, 0);
            if (value[0] != received++) {
                throw new AssertionError("wrong data");
            }
        }
        for (int i = 0; i < BURST; i++) {
            value[0] = sent++;
            comm.send(value, 1, MPI.LONG, peer, 0);
        }
        long spent = THREADS.getCurrentThreadCpuTime() - start;
        TURN.set(turn + 1);
        turn += 2;
        return spent;
    }
}
