package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadRanksTest {
    private static RankFailedException failureOf(ThreadRanks job, ThreadRanks.Program program) {
        return assertThrows(
                RankFailedException.class,
                () -> job.within(Duration.ofSeconds(40)).run(program));
    }

    @MpiTest(ranks = 3)
    void aProgramMayCallInitAndFinalizeItselfOnce(Intracomm world) {
        assertEquals(MPI.ERRORS_RETURN, world.getErrhandler());
        MPI.Init(new String[0]);
        assertEquals(MPI.ERRORS_ARE_FATAL, world.getErrhandler());
        assertEquals(MPI.THREAD_SINGLE, MPI.queryThread());
        Errors.expect(0, () -> MPI.Init(null), "only once");
        world.barrier();
        MPI.Finalize();
        Errors.expect(0, world::barrier, "after MPI.Finalize");
    }

    @MpiTest(ranks = 3)
    void aRankMayEndWithItsInterruptFlagSet(Intracomm world) {
        Thread.currentThread().interrupt();
        Win.allocateShared(8, 1, MPI.INFO_NULL, world).free();
        assertEquals(3, world.allReduce(world.getRank(), MPI.SUM));
        assertTrue(Thread.currentThread().isInterrupted());
    }

    @MpiTest
    void aSessionLeftOpenDoesNotKeepTheJob() {
        assertEquals(2, Session.init(MPI.INFO_NULL, MPI.ERRORS_RETURN).getNumPsets(MPI.INFO_NULL));
    }

    @MpiTest
    void onlyThreadsThatInheritHaveTheRank(Intracomm world) throws Exception {
        FutureTask<Integer> child = new FutureTask<>(world::getRank);
        Thread.ofVirtual().start(child);
        assertEquals(world.getRank(), child.get());
        FutureTask<MPIException> stranger = new FutureTask<>(() -> Errors.expect(0, world::getRank, "neither a rank"));
        Thread.ofVirtual().inheritInheritableThreadLocals(false).start(stranger);
        stranger.get();
    }

    @ParameterizedTest
    @ValueSource(strings = {"self,shm", "self,tcp"})
    void aFailureReleasesEveryKindOfWaitAndLeavesNothing(String btl) throws Exception {
        Set<String> mappedBefore = mappedJobFiles();
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        Set<Integer> released = ConcurrentHashMap.newKeySet();
        ThreadRanks job = ThreadRanks.of(8).with("btl", btl).with("mpi_async_progress", "true");
        CountDownLatch ready = new CountDownLatch(8);
        RankFailedException failure = failureOf(job, world -> {
            int rank = world.getRank();
            world.barrier();
            ready.countDown();
            try {
                switch (rank) {
                    case 0 -> world.recv(new int[1], 1, MPI.INT, 5, 0);
                    case 1 -> new CountDownLatch(1).await();
                    case 2 -> MPI.COMM_SELF.accept(Intracomm.openPort(), 0);
                    case 3 -> {
                        Request never = world.iBarrier();
                        while (!never.test()) {
                            Thread.onSpinWait();
                        }
                    }
                    case 4 -> MPI.COMM_WORLD.probe(5, 0);
                    case 6 -> world.iRecv(Span.of(new int[1]), 5, 0).toFuture().join();
                    case 7 -> {
                        assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
                        world.iRecv(Span.of(new int[1]), 5, 0).toFuture().join();
                    }
                    default -> {
                        ready.await();
                        throw new IllegalStateException("broken");
                    }
                }
            } finally {
                released.add(rank);
            }
        });
        assertEquals("rank 5 of 8: java.lang.IllegalStateException: broken", failure.getMessage());
        assertEquals(List.of(), List.of(failure.getSuppressed()));
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!threadsBefore.contains(thread) && thread.getName().matches("(rank|verba)-.*")) {
                assertTrue(thread.join(Duration.ofMinutes(1)), thread::getName);
            }
        }
        assertEquals(8, released.size());
        assertTrue(mappedBefore.containsAll(mappedJobFiles()));
    }

    private static Set<String> mappedJobFiles() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/dev/shm/verba-"))
                .collect(Collectors.toSet());
    }

    @Test
    void anAbortNamesItsRankEvenIfItIsCaught() {
        RankFailedException failure = failureOf(ThreadRanks.of(3), world -> {
            if (world.getRank() == 1) {
                assertThrows(Error.class, () -> world.abort(9));
            }
            world.barrier();
        });
        assertEquals(1, failure.getRank());
        assertTrue(failure.getMessage().contains("error code 9"), failure::getMessage);
    }

    @Test
    void aDeadlockThatTheLibraryFindsShowsEveryRanksStack() {
        RankFailedException failure = failureOf(ThreadRanks.of(2), world -> {
            if (world.getRank() == 0) {
                world.recvInt(1, 0);
            }
        });
        assertTrue(
                failure.getMessage().matches("(?s)rank 0 of 2.*\nrank 0:.*recvInt.*\nrank 1:.*Finalize.*"),
                failure::getMessage);
    }

    @Test
    @Tag("slow")
    void anAssertionIsSeenThroughWhatClosesBehindIt() {
        List<ThreadRanks.Program> programs = List.of(
                world -> {
                    try (var _ = MPI.start();
                            var _ = Win.allocate(8, 1, MPI.INFO_NULL, world)) {
                        failOnRankOne(world);
                    }
                },
                world -> {
                    try {
                        failOnRankOne(world);
                    } finally {
                        MPI.Finalize();
                    }
                });
        for (ThreadRanks.Program program : programs) {
            RankFailedException failure = failureOf(ThreadRanks.of(3), program);
            assertEquals(1, failure.getRank(), failure::getMessage);
            assertInstanceOf(AssertionError.class, failure.getCause());
        }
    }

    private static void failOnRankOne(Intracomm world) {
        assertNotEquals(1, world.getRank());
        world.barrier();
    }

    @MpiTest
    void aTestMayExpectAnExceptionOutOfTheLibrarysBlock() {
        assertThrows(NumberFormatException.class, () -> {
            try (var _ = MPI.start()) {
                Integer.parseInt("one");
            }
        });
    }

    @Test
    void aThreadThatDiesFailsItsRankOnlyIfItHasCalledMpi() {
        ThreadRanks.of(2).run(world -> {
            Thread.ofPlatform()
                    .start(() -> Integer.parseInt("of no concern to the job"))
                    .join();
            world.barrier();
        });
        RankFailedException failure = failureOf(ThreadRanks.of(2), world -> {
            if (world.getRank() == 1) {
                Thread.ofPlatform()
                        .start(() -> Integer.parseInt("rank " + world.getRank()))
                        .join();
            }
            world.barrier();
        });
        assertEquals(1, failure.getRank());
        assertInstanceOf(NumberFormatException.class, failure.getCause());
    }

    @Test
    void badSettingsAreRefusedBeforeAnyRankStarts() {
        assertThrows(IllegalArgumentException.class, () -> ThreadRanks.of(0));
        assertThrows(IllegalArgumentException.class, () -> ThreadRanks.of(129));
        assertThrows(IllegalArgumentException.class, () -> ThreadRanks.of(1).with("mpi_tools", "check"));
        assertThrows(
                IllegalArgumentException.class,
                () -> ThreadRanks.of(1).with("btl", "pigeon").run(_ -> {}));
    }
}
