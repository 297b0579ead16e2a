package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arenas that are closed under operations, with real threads and transports. */
class FreedMemoryTest {
    private static final int INTS = 300_000;
    private static final int[] SENT = Ints.array(INTS, index -> 3 * index + 1);

    private static <T> T onAnotherThread(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().start(task);
        return task.get();
    }

    /** {@return whether it has succeeded} */
    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (MPIException error) {
            assertEquals(MPI.ERR_BUFFER, error.getErrorClass(), error::getMessage);
            return false;
        }
    }

    @ParameterizedTest(name = "{0}, confined: {1}")
    @CsvSource({"shm,true", "shm,false", "tcp,true", "tcp,false"})
    void aSenderThatComesLateWritesNothingIntoAClosedArena(String btl, boolean confined) {
        CountDownLatch announced = new CountDownLatch(1);
        CountDownLatch closed = new CountDownLatch(1);
        ThreadRanks.of(2).with("btl", "self," + btl).run(world -> {
            world.barrier();
            if (world.getRank() == 0) {
                Request send = world.iSend(MPI.newIntBuffer(INTS).put(SENT), INTS, MPI.INT, 1, 0);
                announced.countDown();
                closed.await();
                send.waitFor();
                world.barrier();
                return;
            }
            announced.await();
            world.probe(0, 0);
            Freeing arena = new Freeing(confined);
            Request receive = world.iRecv(arena.ints(INTS, _ -> -1), INTS, MPI.INT, 0, 0);
            assertFalse(receive.test());
            arena.close();
            closed.countDown();
            Errors.expect(MPI.ERR_BUFFER, receive::waitFor, "arena");
            world.barrier();
            arena.expectUntouchedSinceClosing();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void anotherThreadMayCloseASharedArenaAtAnyInstant(String btl) {
        ThreadRanks.of(2).with("btl", "self," + btl).run(world -> {
            SplittableRandom random = new SplittableRandom(7);
            for (int round = 0; round < 40; round++) {
                long nanos = random.nextInt(500_000);
                boolean reducing = random.nextBoolean();
                if (world.getRank() == 0) {
                    int[] own = SENT.clone();
                    if (succeeds(() -> exchange(world, own, reducing))) {
                        int times = reducing ? 2 : 1;
                        assertArrayEquals(Ints.array(INTS, index -> times * SENT[index]), own);
                    }
                    continue;
                }
                Freeing arena = new Freeing(false);
                MemorySegment memory = arena.ints(INTS, index -> SENT[index]);
                Thread closer = Thread.ofPlatform().start(() -> {
                    LockSupport.parkNanos(nanos);
                    arena.close();
                });
                var _ = succeeds(() -> exchange(world, memory, reducing));
                assertFalse(Thread.interrupted());
                closer.join();
                arena.expectUntouchedSinceClosing();
            }
        });
    }

    private static void exchange(Intracomm world, Object buffer, boolean reducing) {
        if (reducing) {
            world.allReduce(buffer, INTS, MPI.INT, MPI.SUM);
        } else {
            world.bcast(buffer, INTS, MPI.INT, 1);
        }
    }

    @MpiTest
    void theProgressThreadLeavesAConfinedArenaAlone(Intracomm world) throws Exception {
        if (world.getRank() == 0) {
            world.barrier();
            world.send(SENT, INTS, MPI.INT, 1, 0);
            world.send(1, 1, 1);
            return;
        }
        Freeing arena = new Freeing(true);
        MemorySegment memory = arena.ints(INTS, _ -> -1);
        CompletableFuture<Status> future =
                world.iRecv(memory, INTS, MPI.INT, 0, 0).toFuture();
        onAnotherThread(() -> {
            world.barrier();
            return world.recvInt(0, 1);
        });
        assertArrayEquals(Ints.array(INTS, _ -> -1), memory.toArray(JAVA_INT));
        arena.close();
        Throwable error =
                CompletableFuture.allOf(future).handle((_, e) -> e.getCause()).join();
        assertEquals(MPI.ERR_BUFFER, ((MPIException) error).getErrorClass());
        arena.expectUntouchedSinceClosing();
    }

    @MpiTest(ranks = 3)
    void aConfinedArenasOwnerMayWaitForFuturesInEveryWay(Intracomm world) throws Exception {
        int rank = world.getRank();
        int left = (rank + 2) % 3;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocateFrom(JAVA_INT, Ints.array(INTS, index -> index + rank));
            MemorySegment in = arena.allocate(JAVA_INT, INTS);
            var received = world.iRecv(in, INTS, MPI.INT, left, 0).toFuture();
            var sent = world.iSend(out, INTS, MPI.INT, (rank + 1) % 3, 0).toFuture();
            assertEquals(
                    left,
                    received.thenCombine(sent, (status, _) -> status.getSource())
                            .join());
            assertArrayEquals(Ints.array(INTS, index -> index + left), in.toArray(JAVA_INT));

            world.iAllReduce(out, in, INTS, MPI.INT, MPI.SUM).toFuture().get(1, TimeUnit.MINUTES);
            assertArrayEquals(Ints.array(INTS, index -> 3 * index + 3), in.toArray(JAVA_INT));

            var polled = world.iBcast(out, INTS, MPI.INT, 2).toFuture();
            while (!polled.isDone()) {
                LockSupport.parkNanos(10_000);
            }
            assertArrayEquals(Ints.array(INTS, index -> index + 2), out.toArray(JAVA_INT));
        }
    }

    @MpiTest
    void aWindowOnAConfinedArenaIsServedInItsOwnersCalls(Intracomm world) {
        int rank = world.getRank();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_INT, 5);
            Win win = new Win(memory, 4L, 4, MPI.INFO_NULL, world);
            win.lockAll(0);
            win.accumulate(new int[] {10 + rank}, 1, MPI.INT, 1 - rank, 0, 1, MPI.INT, MPI.SUM);
            while (memory.get(JAVA_INT, 0) == 5) {
                win.sync();
            }
            assertEquals(16 - rank, memory.get(JAVA_INT, 0));
            win.unlockAll();
            win.free();
        }
    }

    @MpiTest
    void anotherThreadsConfinedMemoryIsRefused(Intracomm world) throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(4);
            onAnotherThread(() -> Errors.expect(
                    MPI.ERR_BUFFER, () -> world.iRecv(memory, 1, MPI.INT, 0, 0), "confined", "Arena.ofShared()"));
        }
    }

    @MpiTest
    void aBlockingCallStillLendsConfinedMemory(Intracomm world) {
        try (Arena arena = Arena.ofConfined()) {
            int other = 1 - world.getRank();
            MemorySegment out = arena.allocateFrom(JAVA_INT, Ints.array(INTS, index -> index - other));
            MemorySegment in = arena.allocate(JAVA_INT, INTS);
            world.sendRecv(out, INTS, MPI.INT, other, 0, in, INTS, MPI.INT, other, 0);
            assertArrayEquals(Ints.array(INTS, index -> index - world.getRank()), in.toArray(JAVA_INT));
            assertEquals(1, Cluster.counter("direct_sends"));
        }
    }

    @Test
    void freeMemWaitsForItsLoansAndFailsTheReceive() {
        long[] lent = {0};
        Cluster.simulated(2).forLongMessages().seeds(20).run(world -> {
            AllocatedMemory memory = MPI.allocMem(4L * INTS, MPI.INFO_NULL);
            if (world.getRank() == 0) {
                MemorySegment.copy(SENT, 0, memory.getSegment(), JAVA_INT, 0, INTS);
                world.send(memory.getSegment(), INTS, MPI.INT, 1, 0);
                lent[0] += Cluster.counter("direct_sends");
                MPI.freeMem(memory);
            } else {
                world.probe(0, 0);
                Request receive = world.iRecv(memory.getSegment(), INTS, MPI.INT, 0, 0);
                MPI.freeMem(memory);
                var _ = succeeds(receive::waitFor);
            }
        });
        assertTrue(lent[0] > 0, "no seed has lent the memory");
    }

    @Test
    void aReductionThatClosesItsOwnBuffersWritesNoMore() {
        Cluster.simulated(1).seeds(1).run(_ -> {
            Freeing arena = new Freeing(true);
            MemorySegment left = arena.ints(INTS, index -> index + 1);
            MemorySegment right = arena.ints(INTS, index -> index + 2);
            Op closing = Op.ofInts(
                    (a, b) -> {
                        arena.close();
                        return a + b;
                    },
                    true);
            Errors.expect(MPI.ERR_BUFFER, () -> Comm.reduceLocal(left, right, INTS, MPI.INT, closing), "closed");
            arena.expectUntouchedSinceClosing();
        });
    }
}
