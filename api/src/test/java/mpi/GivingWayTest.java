package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collective closes let an exception pass when the other ranks will not come, and otherwise wait for them. */
@Tag("slow")
@SuppressWarnings("try")
class GivingWayTest {
    private static final int CREATE = MPI.MODE_CREATE | MPI.MODE_RDWR;

    /** Longer than it takes to prove a standstill. */
    private static final Duration LATE = Duration.ofSeconds(3);

    private final IllegalStateException deliberate = new IllegalStateException("deliberate");

    @TempDir
    Path folder;

    private interface Block {
        void run() throws Exception;
    }

    /** As Kotlin's {@code use} does, it closes on one path for both ways out. */
    private static void use(AutoCloseable resource, Block block) throws Exception {
        Exception thrown = null;
        try {
            block.run();
        } catch (Exception e) {
            thrown = e;
        }
        try {
            resource.close();
        } catch (Exception e) {
            if (thrown == null) {
                throw e;
            }
            thrown.addSuppressed(e);
        }
        if (thrown != null) {
            throw thrown;
        }
    }

    private void failOn(int rank) {
        if (MPI.COMM_WORLD.getRank() == rank) {
            throw deliberate;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "wildcard, 0, shm",
        "wildcard, 2, tcp",
        "eachOther, 1, tcp",
        "fence, 1, shm",
        "writeAll, 1, shm",
        "openPost, 1, shm",
        "lock, 1, tcp",
        "listener, 1, shm"
    })
    void anExceptionPassesEveryClose(String others, int failing, String transport) {
        expectDeliberate(failing, ThreadRanks.of(3).with("btl", "self," + transport), world -> {
            use(MPI.start(), () -> {
                Win win = new Win(Span.of(new int[1]), null, world);
                use(win, () -> {
                    File file = new File(world, folder.resolve("file").toString(), CREATE);
                    use(file, () -> {
                        if (others.equals("openPost")) {
                            win.post(world.getGroup(), 0);
                        } else if (others.equals("lock")) {
                            if (world.getRank() == failing) {
                                win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                            }
                            world.barrier();
                        } else if (others.equals("listener") && world.getRank() == failing) {
                            Thread.ofPlatform().daemon().start(() -> world.recvInt(0, 9));
                        }
                        failOn(failing);
                        switch (others) {
                            case "eachOther" -> world.recvInt(2 - world.getRank(), 0);
                            case "lock" -> win.lock(MPI.LOCK_SHARED, 0, 0);
                            case "fence" -> win.fence(0);
                            case "writeAll" -> file.writeAtAll(0, new int[1], 1, MPI.INT);
                            default -> world.recvInt(MPI.ANY_SOURCE, 0);
                        }
                    });
                });
            });
        });
    }

    @Test
    void anExceptionThatPutsAFileOutOfStepComesOutBeforeTheErrorsThatItCauses() {
        expectDeliberate(1, ThreadRanks.of(3), world -> {
            try (Library library = MPI.start();
                    Win win = new Win(Span.of(new int[1]), null, world);
                    AutoCloseable pause = () -> sleep(Duration.ofMillis(world.getRank() % 2 * 300L));
                    File file = new File(world, folder.resolve("file").toString(), CREATE)) {
                failOn(1);
                file.writeAtAll(0, new int[1], 1, MPI.INT);
            }
        });
    }

    private void expectDeliberate(int rank, ThreadRanks job, ThreadRanks.Program program) {
        RankFailedException failure = assertThrows(RankFailedException.class, () -> job.run(program));
        assertSame(deliberate, failure.getCause(), failure::getMessage);
        assertEquals(rank, failure.getRank());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itPassesFinalizeWhileTheOthersPollOrWaitForAFuture(boolean polling) {
        expectDeliberate(1, ThreadRanks.of(2), world -> {
            try {
                failOn(1);
                while (polling && world.iProbe(MPI.ANY_SOURCE, 0) == null) {
                    Thread.sleep(1);
                }
                world.iRecv(Span.of(new int[1]), 1, 0).toFuture().get();
            } finally {
                MPI.Finalize();
            }
        });
    }

    @Test
    void aJobThatCannotGoOnAfterACaughtExceptionEnds() {
        RankFailedException failure = assertThrows(
                RankFailedException.class,
                () -> ThreadRanks.of(3).run(world -> {
                    try (Library library = MPI.start()) {
                        failOn(2);
                        world.recvInt(1 - world.getRank(), 0);
                    } catch (IllegalStateException e) {
                        assertSame(deliberate, e);
                    }
                }));
        assertTrue(failure.getMessage().contains("rank 2: has called MPI.Finalize"), failure::getMessage);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aWindowThatHasGivenWayRefusesAccessesAndTheJobGoesOn(String transport) {
        ThreadRanks.of(2).with("btl", "self," + transport).run(world -> {
            int[] memory = {7, 8};
            try (Win win = new Win(Span.of(memory), null, world)) {
                win.setErrhandler(MPI.ERRORS_RETURN);
                failOn(0);
                assertEquals(5, world.recvInt(0, 0));
                win.lock(MPI.LOCK_SHARED, 0, 0);
                win.put(new int[] {1, 2}, 2, MPI.INT, 0, 0L, 2, MPI.INT);
                Errors.expect(MPI.ERR_BUFFER, () -> win.unlock(0));
            } catch (IllegalStateException _) {
                world.send(Span.of(new int[] {5}), 1, 0);
            }
            world.barrier();
            assertArrayEquals(new int[] {7, 8}, memory);
        });
    }

    @Test
    void aFreeThatThrowsWithdrawsTheMemoryToo() {
        ThreadRanks.of(2).run(world -> {
            int[] memory = {7};
            Win win = new Win(Span.of(memory), null, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            if (world.getRank() == 0) {
                win.post(world.getGroup().incl(new int[] {1}), 0);
                Errors.expect(MPI.ERR_RMA_SYNC, win::free);
                world.barrier();
                win.waitFor();
            } else {
                world.barrier();
                win.start(world.getGroup().incl(new int[] {0}), 0);
                win.put(new int[] {1}, 1, MPI.INT, 0, 0L, 1, MPI.INT);
                Errors.expect(MPI.ERR_BUFFER, win::complete);
            }
            win.free();
            assertEquals(7, memory[0]);
        });
    }

    /** Rank 0 closes at once. Rank 1 waits for rank 2, which is late in the given way. */
    @ParameterizedTest
    @ValueSource(strings = {"computes", "polls", "hasAThreadAtWork"})
    void everyCloseWaitsForALateRank(String way) {
        Path path = folder.resolve("file");
        AtomicBoolean arrived = new AtomicBoolean();
        ThreadRanks.of(3).run(world -> {
            int rank = world.getRank();
            int[] memory = {-1};
            try (Library library = MPI.start()) {
                try (Win win = new Win(Span.of(memory), null, world)) {
                    beLate(way, world);
                    if (rank == 2) {
                        win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                        win.put(new int[] {42}, 1, MPI.INT, 0, 0L, 1, MPI.INT);
                        win.unlock(0);
                    }
                }
                assertEquals(rank == 0 ? 42 : -1, memory[0]);
                try (File file = new File(world, path.toString(), CREATE)) {
                    beLate(way, world);
                    file.writeAt(rank, new byte[] {(byte) (rank + 1)}, 1, MPI.BYTE);
                }
                assertArrayEquals(new byte[] {1, 2, 3}, Files.readAllBytes(path));
                beLate(way, world);
                arrived.compareAndSet(false, rank == 2);
            }
            assertTrue(arrived.get());
        });
    }

    private static void beLate(String way, Intracomm world) throws InterruptedException {
        if (world.getRank() == 1) {
            assertEquals(3, world.recvInt(MPI.ANY_SOURCE, 0));
        } else if (world.getRank() == 2) {
            if (way.equals("hasAThreadAtWork")) {
                Thread worker = Thread.ofPlatform().start(() -> {
                    sleep(LATE);
                    world.send(Span.of(new int[1]), 2, 1);
                });
                world.recvInt(2, 1);
                worker.join();
            } else {
                for (int step = 0; step < 100; step++) {
                    sleep(LATE.dividedBy(100));
                    if (way.equals("polls")) {
                        assertEquals(null, world.iProbe(0, 2));
                    }
                }
            }
            world.send(Span.of(new int[] {3}), 1, 0);
        }
    }

    private static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
