package dev.verba.tests.process.cases;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;

/** Each collective, in place and not, at lengths that choose different algorithms and in three layouts. */
final class CollectiveCases extends Cases {
    private static final int[] COUNTS = {0, 1, 7, 9001, 70_001};
    private static final int GAP = -7;

    private enum Layout {
        HEAP,
        OFF_HEAP,
        STRIDED
    }

    private interface Trial {
        void run(int count, int root);
    }

    private final Datatype everyOtherInt = committed(Datatype.createResized(MPI.INT, 0, 2 * Integer.BYTES));
    private Layout layout = Layout.HEAP;

    /** The late rank enters only once it has heard that all the others are about to, and has looked for early leavers. */
    @Case
    void nobodyLeavesABarrierBeforeTheLastEnters() throws InterruptedException {
        for (int late = 0; late < size; late++) {
            if (rank == late) {
                Request[] departures = new Request[size - 1];
                for (int i = 0; i < departures.length; i++) {
                    int peer = (rank + 1 + i) % size;
                    departures[i] = world.iRecv(null, 0, MPI.BYTE, peer, 0);
                    signal(MPI.PROC_NULL, peer);
                }
                for (int look = 0; look < 10; look++) {
                    Thread.sleep(2);
                    expectEqual(MPI.UNDEFINED, Request.testAny(departures), "the index of an early leaver");
                }
                world.barrier();
                Request.waitAll(departures);
            } else {
                signal(late, MPI.PROC_NULL);
                world.barrier();
                world.send(null, 0, MPI.BYTE, late, 0);
            }
        }
    }

    @Case
    void bcast() {
        trials((count, root) -> {
            IntBuffer data = rank == root ? buffer(count, i -> value(root, i)) : blank(count);
            world.bcast(data, count, type(), root);
            check(data, count, i -> value(root, i));
        });
    }

    @Case
    void reduce() {
        trials((count, root) -> {
            IntBuffer out = buffer(count, i -> value(rank, i));
            IntBuffer in = blank(count);
            world.reduce(out, in, count, type(), MPI.SUM, root);
            check(in, count, rank == root ? this::sum : _ -> GAP);
            check(out, count, i -> value(rank, i));
        });
    }

    @Case
    void reduceInPlace() {
        trials((count, root) -> {
            IntBuffer data = buffer(count, i -> value(rank, i));
            world.reduce(data, count, type(), MPI.SUM, root);
            check(data, count, rank == root ? this::sum : i -> value(rank, i));
        });
    }

    @Case
    void allReduce() {
        trials((count, _) -> {
            IntBuffer out = buffer(count, i -> value(rank, i));
            IntBuffer in = blank(count);
            world.allReduce(out, in, count, type(), MPI.SUM);
            check(in, count, this::sum);
            check(out, count, i -> value(rank, i));
        });
    }

    @Case
    void allReduceInPlace() {
        trials((count, _) -> {
            IntBuffer data = buffer(count, i -> value(rank, i));
            world.allReduce(data, count, type(), MPI.SUM);
            check(data, count, this::sum);
        });
    }

    @Case
    void allReduceGivesEveryRankTheSameBits() {
        for (int count : COUNTS) {
            double[] data = new double[count];
            Arrays.setAll(data, i -> 1.0 / value(rank, i + 1));
            world.allReduce(data, count, MPI.DOUBLE, MPI.SUM);
            double[] neighbours = new double[count];
            world.sendRecv(data, count, MPI.DOUBLE, right, 0, neighbours, count, MPI.DOUBLE, left, 0);
            expectArray(neighbours, data, count + " sums");
        }
    }

    @Case
    void allGather() {
        rowTrials((count, _) -> {
            IntBuffer in = blank(count * size);
            world.allGather(buffer(count, i -> value(rank, i)), count, type(), in, count, type());
            check(in, count * size, i -> value(i / count, i % count));
        });
    }

    @Case
    void allGatherInPlace() {
        rowTrials((count, _) -> {
            IntBuffer data = buffer(count * size, i -> i / count == rank ? value(rank, i % count) : GAP);
            world.allGather(data, count, type());
            check(data, count * size, i -> value(i / count, i % count));
        });
    }

    @Case
    void allToAll() {
        rowTrials((count, _) -> {
            IntBuffer in = blank(count * size);
            world.allToAll(buffer(count * size, i -> value(rank, i)), count, type(), in, count, type());
            check(in, count * size, i -> value(i / count, rank * count + i % count));
        });
    }

    @Case
    void allToAllInPlace() {
        rowTrials((count, _) -> {
            IntBuffer data = buffer(count * size, i -> value(rank, i));
            world.allToAll(data, count, type());
            check(data, count * size, i -> value(i / count, rank * count + i % count));
        });
    }

    /** Runs with one layout on all ranks, then with mixed ones, while the root moves round. */
    private void trials(Trial trial) {
        Layout[] layouts = Layout.values();
        for (int round = 0; round <= layouts.length; round++) {
            layout = layouts[round < layouts.length ? round : rank % layouts.length];
            for (int count : COUNTS) {
                trial.run(count, round % size);
            }
        }
    }

    /** A row holds a block for every rank, so the longest is cut to save time. It still exceeds every eager limit. */
    private void rowTrials(Trial trial) {
        trials((count, root) -> trial.run(Math.min(count, 33_001), root));
    }

    private static int value(int owner, int index) {
        return (owner + 1) * 1_000_003 + index * (2 * owner + 1);
    }

    private int sum(int index) {
        int sum = 0;
        for (int owner = 0; owner < size; owner++) {
            sum += value(owner, index);
        }
        return sum;
    }

    private Datatype type() {
        return layout == Layout.STRIDED ? everyOtherInt : MPI.INT;
    }

    private int[] laidOut(int count, IntUnaryOperator values) {
        int stride = layout == Layout.STRIDED ? 2 : 1;
        int[] array = new int[count * stride + 1];
        Arrays.fill(array, GAP);
        for (int i = 0; i < count; i++) {
            array[i * stride] = values.applyAsInt(i);
        }
        return array;
    }

    private IntBuffer buffer(int count, IntUnaryOperator values) {
        int[] array = laidOut(count, values);
        return layout == Layout.OFF_HEAP ? MPI.newIntBuffer(array.length).put(0, array) : IntBuffer.wrap(array);
    }

    private IntBuffer blank(int count) {
        return buffer(count, _ -> GAP);
    }

    private void check(IntBuffer buffer, int count, IntUnaryOperator values) {
        int[] actual = new int[buffer.capacity()];
        buffer.get(0, actual);
        expectArray(laidOut(count, values), actual, count + " ints, " + layout);
    }
}
