package dev.verba.tests.process.failures;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Span;

/**
 * Mixed work on a megabyte, in which a seed's victims get SIGKILL: the first at an instant of the work, and the second within
 * half a millisecond of beginning to recover. Each survivor checks all data, and prints who is left.
 */
public final class Ordeal {
    public static final int RANKS = 4;

    private static final int COUNT = 1 << 18;
    private static final int STEPS_AT_THE_END = 4;

    private final IntBuffer sent;
    private final IntBuffer got;
    private Intracomm comm = MPI.COMM_WORLD;

    private Ordeal(boolean direct) {
        sent = direct ? MPI.newIntBuffer(COUNT) : IntBuffer.allocate(COUNT);
        got = direct ? MPI.newIntBuffer(COUNT) : IntBuffer.allocate(COUNT);
    }

    /** {@return one or two ranks, in the order of their deaths} Rank 0 is among them for half the seeds. */
    public static List<Integer> victims(int seed) {
        int first = seed / 2 % RANKS;
        return seed % 2 == 0
                ? List.of(first)
                : List.of(first, first != 0 && seed % 3 != 0 ? 0 : (first + 1 + seed / 8 % 3) % RANKS);
    }

    /** {@return the lines that a good run prints} */
    public static List<String> output(int seed) {
        List<Integer> left = IntStream.range(0, RANKS)
                .boxed()
                .filter(rank -> !victims(seed).contains(rank))
                .toList();
        return left.stream().map(rank -> rank + " is among " + left).toList();
    }

    public static void main(String[] args) {
        MPI.Init(args);
        int seed = Integer.parseInt(args[0]);
        SplittableRandom random = new SplittableRandom(seed);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        new Ordeal(random.nextBoolean()).run(victims(seed), random);
        MPI.Finalize();
    }

    private void run(List<Integer> victims, SplittableRandom random) {
        int rank = comm.getRank();
        int turn = victims.indexOf(rank);
        int fatalStep = random.nextInt(12);
        if (turn >= 0) {
            Signals.prepare();
        }
        int[] members = {};
        for (int step = 0, atTheEnd = 0; atTheEnd < STEPS_AT_THE_END; step++) {
            if (turn == 0 && step == fatalStep) {
                dieWithin(random.nextLong(10_000_000));
            }
            int good = 1;
            try {
                work(step);
                members = comm.allGather(rank);
            } catch (MPIException e) {
                good = recoverFrom(e, turn, random);
            }
            try {
                good = comm.agree(good);
            } catch (MPIException e) {
                good = recoverFrom(e, turn, random);
            }
            if (good == 0) {
                comm = comm.shrink();
            } else if (comm.getSize() == RANKS - victims.size()) {
                atTheEnd++;
            }
        }
        System.out.println(rank + " is among " + Arrays.toString(members));
    }

    private int recoverFrom(MPIException e, int turn, SplittableRandom random) {
        if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
            throw e;
        }
        if (turn == 1) {
            dieWithin(random.nextLong(500_000));
        }
        comm.revoke();
        return 0;
    }

    private static void dieWithin(long nanos) {
        Thread.ofPlatform().daemon().start(() -> {
            LockSupport.parkNanos(nanos);
            Signals.die();
        });
    }

    private void work(int step) {
        int rank = comm.getRank();
        int size = comm.getSize();
        int block = COUNT / size;
        for (int i = 0; i < COUNT; i++) {
            sent.put(i, step + rank * 1000 + i);
        }
        switch (step % 4) {
            case 0 -> {
                comm.allReduce(Span.of(sent), Span.of(got), MPI.SUM);
                expect(got, COUNT, i -> size * (step + i) + 500 * size * (size - 1));
            }
            case 1 -> {
                comm.bcast(Span.of(sent), step % size);
                expect(sent, COUNT, i -> step + step % size * 1000 + i);
            }
            case 2 -> {
                int previous = (rank + size - 1) % size;
                comm.sendRecv(Span.of(sent), (rank + 1) % size, 0, Span.of(got), previous, 0);
                expect(got, COUNT, i -> step + previous * 1000 + i);
            }
            default -> {
                comm.allToAll(sent, block, MPI.INT, got, block, MPI.INT);
                expect(got, block * size, i -> step + i / block * 1000 + rank * block + i % block);
            }
        }
    }

    private static void expect(IntBuffer data, int count, IntUnaryOperator valueAt) {
        for (int i = 0; i < count; i++) {
            if (data.get(i) != valueAt.applyAsInt(i)) {
                throw new AssertionError("Item " + i + " is wrong: " + data.get(i));
            }
        }
    }
}
