package dev.verba.tests.process.cases;

import java.lang.invoke.VarHandle;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mpi.AllocatedMemory;
import mpi.Datatype;
import mpi.Group;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import mpi.WinMemory;

/** Windows of ints. Most cases run on each kind of window, since each is carried in another way. */
final class OneSidedCases extends Cases {
    private static final int POISON = -1;
    private static final long PATIENCE_NANOS = 120_000_000_000L;

    /** A window, with the displacement at which each rank's ints begin. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Ints(Win win, IntBuffer own, long[] bases, int unitsPerInt) {
        long at(int target, int index) {
            return bases[target] + (long) index * unitsPerInt;
        }

        void put(int[] values, int target, int index) {
            win.put(values, values.length, MPI.INT, target, at(target, index), values.length, MPI.INT);
        }

        int[] get(int length, int target, int index) {
            int[] values = new int[length];
            win.get(values, length, MPI.INT, target, at(target, index), length, MPI.INT);
            return values;
        }

        int[] load(int from, int length) {
            int[] values = new int[length];
            own.get(from, values);
            return values;
        }
    }

    private void onEachKind(int length, int fill, Consumer<Ints> body) {
        long[] zeros = new long[size];
        IntBuffer buffer = MPI.newIntBuffer(length);
        use(new Ints(new Win(buffer, length, 1, MPI.INFO_NULL, world), buffer, zeros, 1), fill, body);

        Win allocated = Win.allocate(4L * length, 4, MPI.INFO_NULL, world);
        use(new Ints(allocated, allocated.getMemory().getBuffer().asIntBuffer(), zeros, 1), fill, body);

        Win dynamic = new Win(MPI.INFO_NULL, world);
        dynamic.attach(buffer, length);
        long[] addresses = new long[size];
        world.allGather(new long[] {MPI.getAddress(buffer)}, 1, MPI.LONG, addresses, 1, MPI.LONG);
        use(new Ints(dynamic, buffer, addresses, 4), fill, body);
    }

    private void use(Ints ints, int fill, Consumer<Ints> body) {
        int[] values = new int[ints.own.capacity()];
        Arrays.fill(values, fill);
        ints.own.put(0, values);
        ints.win.setErrhandler(MPI.ERRORS_RETURN);
        world.barrier();
        body.accept(ints);
        ints.win.free();
    }

    private static int[] series(int first, int length) {
        return IntStream.range(first, first + length).toArray();
    }

    @Case
    void fencedPutsAndGetsOfEveryLength() {
        int most = 40_000;
        onEachKind(most + 2, POISON, ints -> {
            ints.win.fence(MPI.MODE_NOPRECEDE);
            for (int length : new int[] {1, 1100, most}) {
                int[] mine = series(rank * length, length);
                ints.put(mine, right, 1);
                ints.win.fence(0);
                expectArray(series(left * length, length), ints.load(1, length), "what was put");
                expect(ints.own.get(0) == POISON && ints.own.get(length + 1) == POISON, "its neighbours are untouched");
                int[] back = ints.get(length, right, 1);
                ints.win.fence(0);
                expectArray(mine, back, "what was got");
            }
            IntBuffer out = MPI.newIntBuffer(most).put(0, series(-rank, most));
            IntBuffer in = MPI.newIntBuffer(most);
            ints.win.put(out, most, MPI.INT, right, ints.at(right, 0), most, MPI.INT);
            ints.win.fence(0);
            ints.win.get(in, most, MPI.INT, right, ints.at(right, 0), most, MPI.INT);
            ints.win.fence(MPI.MODE_NOSUCCEED);
            expect(in.equals(out), "off-heap buffers make the round trip");
        });
    }

    @Case
    void derivedTypesOnBothSides() {
        int length = 1500;
        Datatype everyOther = committed(Datatype.createVector(length, 1, 2, MPI.INT));
        Datatype everyThird = committed(Datatype.createVector(length, 1, 3, MPI.INT));
        onEachKind(3 * length, POISON, ints -> {
            int[] mine = series(rank, 2 * length);
            int[] old = new int[2 * length];
            int[] now = new int[2 * length];
            long start = ints.at(right, 1);
            ints.win.lock(MPI.LOCK_EXCLUSIVE, right, 0);
            ints.win.put(mine, 1, everyOther, right, start, 1, everyThird);
            ints.win.flush(right);
            ints.win.accumulate(mine, 1, everyOther, right, start, 1, everyThird, MPI.SUM);
            ints.win.getAccumulate(mine, 1, everyOther, old, 1, everyOther, right, start, 1, everyThird, MPI.SUM);
            ints.win.flush(right);
            ints.win.get(now, 1, everyOther, right, start, 1, everyThird);
            ints.win.unlock(right);
            world.barrier();
            for (int i = 0; i < 2 * length; i++) {
                expectEqual(i % 2 == 0 ? 2L * mine[i] : 0, old[i], "an old value");
                expectEqual(i % 2 == 0 ? 3L * mine[i] : 0, now[i], "a new value");
            }
            for (int i = 0; i < 3 * length; i++) {
                expectEqual(i % 3 == 1 ? 3L * (left + i / 3 * 2) : POISON, ints.own.get(i), "an int of the window");
            }
        });
    }

    @Case
    void postStartCompleteAndWait() {
        onEachKind(1, POISON, ints -> {
            Group all = ints.win.getGroup();
            for (int round = 0; round < 4; round++) {
                ints.win.post(all.incl(new int[] {left}), 0);
                ints.win.start(all.incl(new int[] {right}), 0);
                ints.put(new int[] {10 * rank + round}, right, 0);
                ints.win.complete();
                if (round % 2 == 0) {
                    ints.win.waitFor();
                } else {
                    while (!ints.win.test()) {
                        Thread.onSpinWait();
                    }
                }
                expectEqual(10L * left + round, ints.own.get(0), "the value of this round");
            }
        });
    }

    @Case
    void requestsAndFlushes() {
        onEachKind(2, 0, ints -> {
            Win win = ints.win;
            long start = ints.at(right, 0);
            int[] values = {rank, 7};
            int[] got = new int[2];
            win.lockAll(0);
            win.rPut(values, 2, MPI.INT, right, start, 2, MPI.INT).waitFor();
            win.flushAll();
            Request.waitAll(new Request[] {
                win.rAccumulate(values, 2, MPI.INT, right, start, 2, MPI.INT, MPI.SUM),
                win.rGetAccumulate(values, 2, MPI.INT, got, 2, MPI.INT, right, start, 2, MPI.INT, MPI.REPLACE)
            });
            expectArray(new int[] {2 * rank, 14}, got, "the sums");
            win.flush(right);
            win.rGet(got, 2, MPI.INT, right, start, 2, MPI.INT).waitFor();
            expectArray(values, got, "the replacements");
            int[] first = ints.get(1, right, 0);
            win.flushLocal(right);
            int[] second = ints.get(1, right, 1);
            win.flushLocalAll();
            expect(first[0] == rank && second[0] == 7, "a local flush completes a get");
            win.unlockAll();
        });
    }

    /** The target makes no MPI call until the last origin has finished, so any wait for it would never end. */
    @Case
    void aBusyTargetStallsNoOne() {
        onEachKind(size + 1, 0, ints -> {
            if (rank == 0) {
                long start = System.nanoTime();
                while (ints.own.get(0) < size - 1) {
                    VarHandle.fullFence();
                    expect(System.nanoTime() - start < PATIENCE_NANOS, "the origins finish while the target is away");
                }
                expectArray(series(1, size - 1), ints.load(2, size - 1), "what was put");
                return;
            }
            ints.win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            ints.put(new int[] {rank}, 0, 1 + rank);
            ints.win.flush(0);
            int[] back = ints.get(1, 0, 1 + rank);
            ints.win.unlock(0);
            expectEqual(rank, back[0], "what was got");
            ints.win.lock(MPI.LOCK_SHARED, 0, 0);
            ints.win.accumulate(new int[] {1}, 1, MPI.INT, 0, ints.at(0, 0), 1, MPI.INT, MPI.SUM);
            ints.win.unlock(0);
        });
    }

    @Case
    void concurrentUpdatesLoseNothing() {
        int cells = 1200;
        onEachKind(cells, 0, ints -> {
            SplittableRandom random = new SplittableRandom(20_000 + rank);
            int[] added = new int[size * cells];
            int[] old = new int[cells];
            ints.win.lockAll(0);
            for (int step = 0; step < 40; step++) {
                int target = random.nextInt(2);
                int[] amounts = random.ints(step % 8 == 0 ? cells : 2, 1, 100).toArray();
                int count = amounts.length;
                long start = ints.at(target, 0);
                switch (random.nextInt(4)) {
                    case 0 -> ints.win.accumulate(amounts, count, MPI.INT, target, start, count, MPI.INT, MPI.SUM);
                    case 1 ->
                        ints.win.getAccumulate(
                                amounts, count, MPI.INT, old, count, MPI.INT, target, start, count, MPI.INT, MPI.SUM);
                    case 2 -> {
                        count = 1;
                        ints.win.fetchAndOp(amounts, old, MPI.INT, target, start, MPI.SUM);
                    }
                    default -> {
                        count = 1;
                        addBySwapping(ints, target, amounts[0]);
                    }
                }
                ints.win.flushLocal(target);
                for (int i = 0; i < count; i++) {
                    added[target * cells + i] += amounts[i];
                }
            }
            ints.win.unlockAll();
            world.allReduce(added, added.length, MPI.INT, MPI.SUM);
            expectArray(Arrays.copyOfRange(added, rank * cells, (rank + 1) * cells), ints.load(0, cells), "the sums");
        });
    }

    private static void addBySwapping(Ints ints, int target, int amount) {
        int[] found = {0};
        int expected;
        do {
            expected = found[0];
            ints.win.compareAndSwap(
                    new int[] {expected + amount}, new int[] {expected}, found, MPI.INT, target, ints.at(target, 0));
            ints.win.flush(target);
        } while (found[0] != expected);
    }

    @Case
    void anExclusiveLockGuardsAGetAndAPut() {
        int turns = 8;
        onEachKind(1, 0, ints -> {
            for (int turn = 0; turn < turns; turn++) {
                ints.win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
                int[] value = ints.get(1, 1, 0);
                ints.win.flush(1);
                ints.put(new int[] {value[0] + 1}, 1, 0);
                ints.win.unlock(1);
            }
            world.barrier();
            expectEqual(rank == 1 ? (long) turns * size : 0, ints.own.get(0), "the counter");
        });
    }

    @Case
    void strayAccessesTouchNothing() {
        onEachKind(4, POISON, ints -> {
            expectError(MPI.ERR_RMA_SYNC, () -> ints.put(new int[1], right, 0));
            ints.win.lock(MPI.LOCK_SHARED, right, 0);
            expectError(MPI.ERR_RMA_RANGE, () -> {
                ints.put(new int[2], right, 3);
                ints.win.flush(right);
            });
            ints.win.unlock(right);
            world.barrier();
            expectArray(new int[] {POISON, POISON, POISON, POISON}, ints.load(0, 4), "the window");
        });
    }

    /** In the suite all ranks are on one host, whatever carries their messages. */
    @Case
    void aSharedWindowIsLoadedAndStored() {
        try (Win win = Win.allocateShared(4L * (rank + 1), 4, MPI.INFO_NULL, world)) {
            win.lockAll(MPI.MODE_NOCHECK);
            WinMemory theirs = win.sharedQuery(right);
            expectEqual(4L * (right + 1), theirs.getSize(), "the neighbour's size");
            theirs.getBuffer().putInt(4 * right, 100 + rank);
            win.sync();
            world.barrier();
            win.sync();
            expectEqual(100 + left, win.getMemory().getBuffer().getInt(4 * rank), "what was stored");
            win.unlockAll();
        }
    }

    @Case
    void allocatedMemoryServesMessagesAndWindows() {
        int length = 20_000;
        try (AllocatedMemory out = MPI.allocMem(4L * length, MPI.INFO_NULL)) {
            AllocatedMemory in = MPI.allocMem(4L * length, MPI.INFO_NULL);
            out.getBuffer().asIntBuffer().put(series(rank, length));
            world.sendRecv(out.getSegment(), length, MPI.INT, right, 0, in.getSegment(), length, MPI.INT, left, 0);
            expectEqual(left + length - 1L, in.getBuffer().getInt(4 * (length - 1)), "the last int received");
            try (Win win = new Win(out.getSegment(), 4L * length, 4, MPI.INFO_NULL, world)) {
                win.fence(0);
                win.get(in.getSegment(), length, MPI.INT, right, 0, length, MPI.INT);
                win.fence(0);
            }
            expectEqual(right + length - 1L, in.getBuffer().getInt(4 * (length - 1)), "the last int got");
            MPI.freeMem(in);
        }
    }
}
