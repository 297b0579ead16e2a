package dev.verba.tools.trace;

import mpi.Intracomm;
import mpi.MPI;
import mpi.tool.ToolContext;

/**
 * Aligns the ranks' clocks. Rank 0 reads its clock between a rank's question and the answer, which bounds the offset from
 * both sides. If the bounds allow none at all, the two share a clock, as processes of one host do.
 */
final class ClockSync {
    private static final int ROUNDS_FOR_ONE_CLOCK = 3;
    private static final int ROUNDS = 40;

    private long least = Long.MIN_VALUE;
    private long most = Long.MAX_VALUE;

    /** {@return what this rank's clock read when the first rank began its Init} Every rank calls it. */
    static long epochNanos(ToolContext context, long ownInitNanos) {
        Intracomm world = context.world();
        long offset = 0;
        if (context.rank() == 0) {
            for (int rank = 1; rank < context.size(); rank++) {
                answer(world, rank);
            }
        } else {
            offset = ask(world);
        }
        long[] earliest = {ownInitNanos + offset};
        world.allReduce(earliest, 1, MPI.LONG, MPI.MIN);
        return earliest[0] - offset;
    }

    private static void answer(Intracomm world, int rank) {
        long[] time = new long[1];
        while (world.recv(time, 1, MPI.LONG, rank, 0).getCount(MPI.LONG) > 0) {
            time[0] = System.nanoTime();
            world.send(time, 1, MPI.LONG, rank, 0);
        }
    }

    private static long ask(Intracomm world) {
        ClockSync clocks = new ClockSync();
        long[] time = new long[1];
        for (int round = 0; round < (clocks.offsetNanos() == 0 ? ROUNDS_FOR_ONE_CLOCK : ROUNDS); round++) {
            long asked = System.nanoTime();
            world.send(time, 1, MPI.LONG, 0, 0);
            world.recv(time, 1, MPI.LONG, 0, 0);
            clocks.observe(asked, time[0], System.nanoTime());
        }
        world.send(time, 0, MPI.LONG, 0, 0);
        return clocks.offsetNanos();
    }

    void observe(long askedNanos, long theirNanos, long answeredNanos) {
        least = Math.max(least, theirNanos - answeredNanos);
        most = Math.min(most, theirNanos - askedNanos);
    }

    /** {@return what to add to this rank's clock to get rank 0's} */
    long offsetNanos() {
        return least <= 0 && most >= 0 ? 0 : least + (most - least) / 2;
    }
}
