package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Accesses and epochs, on windows that go by messages or by the simulated card, and on windows in shared memory. */
class WindowTest {
    private interface Body {
        void run(Intracomm world, Win win, IntBuffer own) throws Exception;
    }

    /** Runs on zeroed windows of ints. */
    private static void onBothKinds(Cluster cluster, int length, Body body) {
        cluster.run(onBothKinds(length, body));
    }

    private static Cluster.Program onBothKinds(int length, Body body) {
        return world -> {
            for (int flavor : new int[] {Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED}) {
                Win win = new Win(length, 1, MPI.INFO_NULL, world, MPI.newIntBuffer(0), flavor);
                win.setErrhandler(MPI.ERRORS_RETURN);
                body.run(world, win, win.getMemory().getBuffer().asIntBuffer());
                win.free();
            }
        };
    }

    private static int[] contents(IntBuffer buffer) {
        int[] values = new int[buffer.capacity()];
        buffer.get(0, values);
        return values;
    }

    @Test
    void aPutAndTheFlushThatAlwaysFollowsItShareOneRequest() {
        Cluster.simulated(2).forLongMessages().seeds(4).run(world -> {
            int[] exposed = new int[1];
            Win win = new Win(exposed, 1L, Integer.BYTES, MPI.INFO_NULL, world);
            if (world.getRank() == 0) {
                win.lockAll(0);
                for (int round = 1; round <= 5; round++) {
                    long before = Cluster.counter("eager_sends");
                    win.accumulate(new int[] {round}, 1, MPI.INT, 1, 0L, 1, MPI.INT, MPI.SUM);
                    win.flush(1);
                    int[] seen = {round};
                    world.sendRecvReplace(seen, 1, MPI.INT, 1, 0, 1, 0);
                    assertEquals(round * (round + 1) / 2, seen[0]);
                    assertTrue(round == 1 || Cluster.counter("eager_sends") - before == 2);
                }
                win.unlockAll();
            } else {
                for (int round = 1; round <= 5; round++) {
                    world.recv(new int[1], 1, MPI.INT, 0, 0);
                    world.send(exposed, 1, MPI.INT, 0, 0);
                }
            }
            win.free();
        });
    }

    @Test
    void everyRankPutsToAndGetsFromEveryRank() {
        for (int ranks : new int[] {1, 2, 5}) {
            for (int length : new int[] {1, 2100}) {
                onBothKinds(Cluster.simulated(ranks).forLongMessages().seeds(4), ranks * length, (world, win, own) -> {
                    int rank = world.getRank();
                    int[] mine =
                            IntStream.range(rank * length, (rank + 1) * length).toArray();
                    IntBuffer offHeap = MPI.newIntBuffer(length).put(0, mine);
                    win.fence(0);
                    for (int target = 0; target < ranks; target++) {
                        Object origin = target % 2 == 0 ? offHeap : mine;
                        win.put(origin, length, MPI.INT, target, (long) rank * length, length, MPI.INT);
                    }
                    win.fence(0);
                    int[] expected = IntStream.range(0, ranks * length).toArray();
                    assertArrayEquals(expected, contents(own));
                    int[] heap = new int[expected.length];
                    IntBuffer direct = MPI.newIntBuffer(expected.length);
                    win.get(heap, heap.length, MPI.INT, (rank + 1) % ranks, 0, heap.length, MPI.INT);
                    win.get(direct, heap.length, MPI.INT, 0, 0, heap.length, MPI.INT);
                    win.fence(MPI.MODE_NOSUCCEED);
                    assertArrayEquals(expected, heap);
                    assertArrayEquals(expected, contents(direct));
                });
            }
        }
    }

    @Test
    void theCardIsUsedWhenItCanBeAndMessagesOtherwise() {
        long[] totals = new long[2];
        Cluster.simulated(2).seeds(12).run(world -> {
            IntBuffer own = MPI.newIntBuffer(1);
            try (Win win = new Win(own, 1, 1, null, world)) {
                win.fence(0);
                win.put(new int[] {5 + world.getRank()}, 1, MPI.INT, 1 - world.getRank(), 0, 1, MPI.INT);
                win.fence(0);
            }
            assertEquals(6 - world.getRank(), own.get(0));
            totals[0] += Cluster.counter("osc_card_puts");
            totals[1] += Cluster.counter("osc_message_accesses");
        });
        assertEquals(24, totals[0] + totals[1]);
        assertTrue(totals[0] > 0 && totals[1] > 0, Arrays.toString(totals));
    }

    @Test
    void aTargetTypeMayReachBackAndBeOnlyPartlyFilled() {
        onBothKinds(Cluster.simulated(2), 8, (world, win, own) -> {
            Datatype backwards = Datatype.createVector(4, 1, -2, MPI.INT);
            backwards.commit();
            int other = 1 - world.getRank();
            win.fence(0);
            win.put(new int[] {1, 2, 3}, 3, MPI.INT, other, 7, 1, backwards);
            Errors.expect(MPI.ERR_RMA_RANGE, () -> win.put(new int[4], 4, MPI.INT, other, 5, 1, backwards), "byte -4");
            backwards.free();
            win.fence(0);
            assertArrayEquals(new int[] {0, 0, 0, 3, 0, 2, 0, 1}, contents(own));
        });
    }

    @Test
    void aWindowOnAnArrayCountsItsElements() {
        Cluster.simulated(2).run(world -> {
            double[] own = new double[8];
            try (Win win = new Win(own, 7, 2, MPI.INFO_NULL, world)) {
                assertEquals(56, win.getAttr(MPI.WIN_SIZE));
                assertEquals(16, win.getAttr(MPI.WIN_DISP_UNIT));
                win.fence(0);
                win.accumulate(new double[] {1.5 + world.getRank()}, 1, MPI.DOUBLE, 0, 3, 1, MPI.DOUBLE, MPI.SUM);
                win.fence(0);
            }
            assertArrayEquals(new double[] {0, 0, 0, 0, 0, 0, world.getRank() == 0 ? 4 : 0, 0}, own);
        });
    }

    @Test
    void pairsAreCombinedAroundTheirGaps() {
        onBothKinds(Cluster.simulated(3), 8, (world, win, own) -> {
            int rank = world.getRank();
            ByteBuffer pairs = MPI.newByteBuffer(32);
            pairs.putDouble(0, 1 + rank)
                    .putInt(8, rank)
                    .putInt(12, -1)
                    .putDouble(16, 9 - rank)
                    .putInt(24, 5 + rank);
            win.fence(0);
            win.accumulate(pairs, 2, MPI.DOUBLE_INT, 0, 0, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
            win.fence(0);
            if (rank == 0) {
                ByteBuffer expected = MPI.newByteBuffer(32)
                        .putDouble(0, 3)
                        .putInt(8, 2)
                        .putDouble(16, 9)
                        .putInt(24, 5);
                assertEquals(expected, win.getMemory().getBuffer());
            }
        });
    }

    @Test
    void oneOriginsAccumulatesKeepTheirOrderWhateverTheirLength() {
        int length = 5000;
        onBothKinds(Cluster.simulated(2).forLongMessages(), length, (world, win, own) -> {
            int other = 1 - world.getRank();
            int[] threes = new int[length];
            Arrays.fill(threes, 3);
            int[] old = new int[length];
            int[] last = new int[2];
            win.lock(MPI.LOCK_SHARED, other, 0);
            win.accumulate(threes, length, MPI.INT, other, 0, length, MPI.INT, MPI.REPLACE);
            for (int i = 0; i < 1200; i++) {
                win.accumulate(threes, 1, MPI.INT, other, length - 1, 1, MPI.INT, MPI.SUM);
            }
            win.getAccumulate(threes, length, MPI.INT, old, length, MPI.INT, other, 0, length, MPI.INT, MPI.PROD);
            win.getAccumulate(null, 0, null, last, 2, MPI.INT, other, length - 2, 2, MPI.INT, MPI.NO_OP);
            win.unlock(other);
            assertArrayEquals(new int[] {3, 3603}, new int[] {old[0], old[length - 1]});
            assertArrayEquals(new int[] {9, 10_809}, last);
        });
    }

    @Test
    void locksExcludeAndShare() {
        onBothKinds(Cluster.simulated(5), 2, (world, win, own) -> {
            int[] seen = new int[2];
            for (int turn = 0; turn < 6; turn++) {
                boolean writing = (turn + world.getRank()) % 2 == 0;
                win.lock(writing ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, 2, 0);
                win.get(seen, 2, MPI.INT, 2, 0, 2, MPI.INT);
                win.flush(2);
                assertEquals(seen[0], seen[1], "a writer is half done");
                for (int cell = 0; writing && cell < 2; cell++) {
                    win.put(new int[] {seen[0] + 1}, 1, MPI.INT, 2, cell, 1, MPI.INT);
                    win.flush(2);
                }
                win.unlock(2);
            }
            world.barrier();
            win.lock(MPI.LOCK_SHARED, 2, 0);
            world.barrier();
            win.get(seen, 2, MPI.INT, 2, 0, 2, MPI.INT);
            win.unlock(2);
            assertArrayEquals(new int[] {15, 15}, seen);
        });
    }

    /** The readers overlap and never stop by themselves, so an unfair lock would keep the writer out. */
    @Test
    void readersDoNotStarveAWriter() {
        onBothKinds(Cluster.simulated(6), 1, (world, win, own) -> {
            int[] flag = {world.getRank() == 5 ? 1 : 0};
            if (flag[0] == 1) {
                win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                win.put(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
                win.unlock(0);
            }
            for (int turns = 0; flag[0] == 0; turns++) {
                assertTrue(turns < 200, "the writer is starved");
                win.lock(MPI.LOCK_SHARED, 0, 0);
                for (int i = 0; i < 10; i++) {
                    win.get(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
                    win.flush(0);
                }
                win.unlock(0);
            }
        });
    }

    @Test
    void aStartMayComeBeforeItsPostAndIncludeTheRankItself() {
        onBothKinds(Cluster.simulated(4), 1, (world, win, own) -> {
            for (int round = 1; round <= 3; round++) {
                win.start(world.getGroup(), 0);
                own.put(0, 100 * round);
                win.post(world.getGroup(), 0);
                for (int target = 0; target < 3; target++) {
                    win.accumulate(new int[] {world.getRank()}, 1, MPI.INT, target, 0, 1, MPI.INT, MPI.SUM);
                }
                win.complete();
                win.waitFor();
                assertEquals(100 * round + (world.getRank() < 3 ? 6 : 0), own.get(0));
            }
            win.post(MPI.GROUP_EMPTY, 0);
            assertTrue(win.test());
        });
    }

    @Test
    void threadsDrawDistinctTickets() {
        int draws = 100;
        for (String btl : List.of("self,shm", "self,tcp")) {
            Cluster.Program program = onBothKinds(1, (world, win, own) -> {
                int[] drawn = new int[2 * 3 * draws];
                win.lockAll(0);
                List<Thread> threads = new ArrayList<>();
                for (int i = 0; i < 3; i++) {
                    threads.add(Thread.ofVirtual().start(() -> {
                        int[] ticket = new int[1];
                        for (int draw = 0; draw < draws; draw++) {
                            win.fetchAndOp(new int[] {1}, ticket, MPI.INT, 0, 0, MPI.SUM);
                            win.flush(0);
                            drawn[ticket[0]]++;
                        }
                    }));
                }
                for (Thread thread : threads) {
                    thread.join();
                }
                win.unlockAll();
                world.allReduce(drawn, drawn.length, MPI.INT, MPI.SUM);
                assertTrue(Arrays.stream(drawn).allMatch(times -> times == 1), Arrays.toString(drawn));
                assertTrue(Cluster.counter("osc_shared_accesses") > 0 || btl.contains("tcp"));
                assertEquals(btl.contains("tcp"), Cluster.counter("osc_message_accesses") > 0);
            });
            ThreadRanks.of(2).with("btl", btl).run(program::run);
        }
    }

    @Test
    void callsOutOfTheirEpochAreRefused() {
        onBothKinds(Cluster.simulated(2).seeds(1), 1, (world, win, own) -> {
            int rank = world.getRank();
            int other = 1 - rank;
            Runnable put = () -> win.put(new int[] {1}, 1, MPI.INT, other, 0, 1, MPI.INT);
            expectOutOfSync(put, win::complete, win::waitFor, win::test, win::unlockAll, win::flushAll);
            expectOutOfSync(() -> win.unlock(other), () -> win.flush(other));
            win.put(new int[1], 1, MPI.INT, MPI.PROC_NULL, 0, 1, MPI.INT);
            win.rGet(new int[1], 1, MPI.INT, MPI.PROC_NULL, 0, 1, MPI.INT).waitFor();
            win.fence(0);
            win.lock(MPI.LOCK_SHARED, rank, 0);
            expectOutOfSync(put, () -> win.lock(MPI.LOCK_SHARED, rank, 0), () -> win.fence(0), () -> win.lockAll(0));
            win.unlock(rank);
            win.start(MPI.GROUP_EMPTY, 0);
            expectOutOfSync(put, () -> win.start(MPI.GROUP_EMPTY, 0), win::free);
            win.complete();
            win.fence(MPI.MODE_NOSUCCEED);
            expectOutOfSync(put);
            assertEquals(0, own.get(0));
        });
    }

    private static void expectOutOfSync(Runnable... calls) {
        for (Runnable call : calls) {
            Errors.expect(MPI.ERR_RMA_SYNC, call::run);
        }
    }

    @Test
    void badArgumentsAreRefused() {
        onBothKinds(Cluster.simulated(2).seeds(1), 4, (world, win, own) -> {
            int[] ones = {1, 1, 1, 1};
            Datatype type = MPI.INT;
            win.fence(0);
            Errors.expect(MPI.ERR_RMA_RANGE, () -> win.put(ones, 2, type, 1, 3, 2, type), "byte 20", "16 bytes");
            Errors.expect(MPI.ERR_RMA_RANGE, () -> win.put(ones, 1, type, 1, 1L << 62, 1, type));
            Errors.expect(MPI.ERR_DISP, () -> win.put(ones, 1, type, 1, -1, 1, type), "-1");
            Errors.expect(MPI.ERR_RANK, () -> win.put(ones, 1, type, 2, 0, 1, type), "0 to 1");
            Errors.expect(MPI.ERR_COUNT, () -> win.put(ones, 1, type, 1, 0, -1, type));
            Errors.expect(MPI.ERR_TRUNCATE, () -> win.put(ones, 2, type, 1, 0, 1, type), "8 bytes");
            Errors.expect(MPI.ERR_TRUNCATE, () -> win.get(ones, 1, type, 1, 0, 2, type));
            Errors.expect(MPI.ERR_TYPE, () -> win.accumulate(ones, 1, type, 1, 0, 1, MPI.FLOAT, MPI.SUM), "MPI.FLOAT");
            Errors.expect(MPI.ERR_OP, () -> win.accumulate(ones, 1, type, 1, 0, 1, type, MPI.NO_OP));
            Errors.expect(MPI.ERR_OP, () -> win.accumulate(ones, 1, type, 1, 0, 1, type, MPI.MAXLOC));
            Errors.expect(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
            Errors.expect(MPI.ERR_LOCKTYPE, () -> win.lock(7, 0, 0), "7");
            Errors.expect(MPI.ERR_RMA_FLAVOR, () -> win.attach(MPI.newIntBuffer(1), 1));
            Errors.expect(MPI.ERR_SIZE, () -> new Win(ones, -1, 1, null, world));
            Errors.expect(MPI.ERR_DISP, () -> new Win(ones, 4, 0, null, world));
            Errors.expect(MPI.ERR_BUFFER, () -> new Win(ones, 5, 1, null, world));
            win.fence(0);
            assertArrayEquals(new int[4], contents(own));
        });
    }

    @Test
    void theTargetChecksTheRangeOfADynamicWindow() {
        Cluster.simulated(2).forLongMessages().run(world -> {
            int other = 1 - world.getRank();
            IntBuffer own = MPI.newIntBuffer(2000);
            Win win = new Win(MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.attach(own, 1999);
            Errors.expect(MPI.ERR_RMA_ATTACH, () -> win.attach(own.slice(1998, 2), 2), "overlap");
            Errors.expect(MPI.ERR_BUFFER, () -> win.attach(new int[1], 1), "no fixed address");
            long[] bases = new long[2];
            world.allGather(new long[] {MPI.getAddress(own)}, 1, MPI.LONG, bases, 1, MPI.LONG);
            long base = bases[other];
            int[] data = IntStream.range(1, 2001).toArray();
            win.lockAll(0);
            win.put(data, 2000, MPI.INT, other, base, 2000, MPI.INT);
            win.compareAndSwap(data, new int[1], new int[1], MPI.INT, other, base);
            Errors.expect(MPI.ERR_RMA_RANGE, () -> win.flush(other), "8000 bytes at byte " + base);
            Request refused = win.rGet(data, 1, MPI.INT, other, base - 1, 1, MPI.INT);
            Errors.expect(MPI.ERR_RMA_RANGE, refused::waitFor, "Rank " + other + " refused");
            win.flush(other);
            world.barrier();
            win.detach(own);
            Errors.expect(MPI.ERR_BASE, () -> win.detach(own));
            world.barrier();
            win.getAccumulate(data, 1999, MPI.INT, new int[1999], 1999, MPI.INT, other, base, 1999, MPI.INT, MPI.SUM);
            Errors.expect(MPI.ERR_RMA_RANGE, win::unlockAll);
            win.free();
            assertArrayEquals(Arrays.copyOf(data, 1), Arrays.copyOf(contents(own), 1));
            assertEquals(1, Arrays.stream(contents(own)).sum());
        });
    }

    @Test
    void theTargetChecksTheEpochAndThatItsMemoryLives() {
        Cluster.simulated(2).run(world -> {
            Arena arena = Arena.ofShared();
            MemorySegment own = arena.allocate(4);
            Win win = new Win(own, 4, 1, null, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            Runnable add = () -> win.accumulate(new int[] {1}, 1, MPI.INT, 1, 0, 1, MPI.INT, MPI.SUM);
            win.fence(world.getRank() == 1 ? MPI.MODE_NOSUCCEED : 0);
            if (world.getRank() == 0) {
                add.run();
                Errors.expect(MPI.ERR_RMA_SYNC, () -> win.flush(1), "no epoch open");
            }
            world.barrier();
            assertEquals(0, own.get(ValueLayout.JAVA_INT_UNALIGNED, 0));
            arena.close();
            world.barrier();
            win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
            add.run();
            Errors.expect(MPI.ERR_BUFFER, () -> win.unlock(1), "has been freed");
            win.free();
        });
    }
}
