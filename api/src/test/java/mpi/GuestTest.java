package mpi;

import static mpi.Guests.begin;
import static mpi.Guests.expectError;
import static mpi.Guests.failure;
import static mpi.Guests.result;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job with no launcher leaves its host as it found it. */
class GuestTest {
    private static int awaitNothing(Intracomm world, int source) {
        return world.recv(new int[1], 1, MPI.INT, source, 9).getSource();
    }

    @ParameterizedTest
    @CsvSource({"0, shm", "2, tcp"})
    void anExceptionOfOneRankReachesAllWhateverTheyAreDoing(int culprit, String transport) throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(5);
        RuntimeException thrown = new IllegalStateException("on purpose");
        var ranks = begin(5, rank -> places.apply(rank).with("btl", "self," + transport), world -> {
            world.barrier();
            switch (Math.floorMod(world.getRank() - culprit, 5)) {
                case 0 -> throw thrown;
                case 1 -> awaitNothing(world, culprit);
                case 2 -> Thread.sleep(Duration.ofHours(1));
                case 3 -> {
                    try {
                        world.iRecv(new int[1], 1, MPI.INT, culprit, 9)
                                .toFuture()
                                .join();
                    } catch (CompletionException e) {
                        throw e.getCause();
                    }
                }
                default -> {} // It waits in Finalize.
            }
            return 0;
        });
        for (int rank = 0; rank < 5; rank++) {
            if (rank == culprit) {
                assertSame(thrown, failure(ranks.get(rank)));
            } else {
                MPIException error = expectError(ranks.get(rank), "rank " + culprit + " threw", "on purpose");
                assertEquals(MPI.ERR_PROC_ABORTED, error.getErrorClass());
            }
        }
    }

    @Test
    void theHostsThreadComesBackWithNoRankAndNoInterrupt() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(2);
        Future<?> other = begin(() -> MPI.call(places.apply(1), _ -> {
            throw new IOException("checked");
        }));
        assertTrue(result(begin(() -> {
            assertThrows(
                    MPIException.class,
                    () -> MPI.run(places.apply(0), _ -> {
                        while (!Thread.currentThread().isInterrupted()) {
                            LockSupport.parkNanos(1_000_000);
                        }
                    }));
            return !Thread.currentThread().isInterrupted() && !MPI.isInitialized();
        })));
        assertInstanceOf(IOException.class, expectError(other, "checked").getCause());
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "fatal error", "interrupt"})
    void whatWouldEndAProcessIsThrownOnEveryRank(String how) throws Exception {
        var ranks = begin(2, Guests.atAddress(2), world -> {
            if (world.getRank() == 1) {
                switch (how) {
                    case "abort" -> world.abort(7);
                    case "interrupt" -> Thread.currentThread().interrupt();
                    default -> {
                        world.setErrhandler(MPI.ERRORS_ARE_FATAL);
                        awaitNothing(world, 5);
                    }
                }
            }
            return awaitNothing(world, 1 - world.getRank());
        });
        String cause = switch (how) {
            case "abort" -> "rank 1: called abort with the error code 7";
            case "interrupt" -> "rank 1 was interrupted";
            default -> "rank 1: MPI_ERR_RANK";
        };
        ranks.forEach(rank -> expectError(rank, cause));
    }

    @Test
    void anotherThreadCancels() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(2);
        Future<?> other = begin(() -> MPI.call(places.apply(0), world -> awaitNothing(world, 1)));
        try (Library library = MPI.join(places.apply(1))) {
            var _ = CompletableFuture.runAsync(library::cancel);
            MPIException error = assertThrows(MPIException.class, () -> awaitNothing(library.world(), 0));
            assertTrue(error.getMessage().contains("rank 1 was cancelled"), error::getMessage);
            assertEquals(1, library.world().getRank());
            assertThrows(MPIException.class, () -> library.world().send(new int[] {4}, 1, MPI.INT, 0, 0));
        }
        expectError(other, "rank 1 was cancelled");
    }

    @Test
    @Tag("slow")
    void anExceptionThatClosesALibraryFreesTheOthers() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(2);
        Future<?> other = begin(() -> MPI.call(
                places.apply(0),
                world -> world.iRecv(new int[1], 1, MPI.INT, 1, 0).waitStatus()));
        assertThrows(IllegalStateException.class, () -> {
            try (Library _ = MPI.join(places.apply(1))) {
                throw new IllegalStateException();
            }
        });
        expectError(other, "waits for rank 1");
    }

    @Test
    void oneThreadIsInTwoJobsWhoseHandlesWorkOnAnyThread() throws Exception {
        IntFunction<Rendezvous> first = Guests.atAddress(2);
        IntFunction<Rendezvous> second = Guests.atAddress(2);
        Future<Integer> ofFirst = begin(() -> MPI.call(first.apply(0), world -> world.allReduce(10, MPI.SUM)));
        Future<Integer> ofSecond = begin(() -> MPI.call(second.apply(1), world -> world.allReduce(20, MPI.SUM)));
        try (ExecutorService older = Executors.newSingleThreadExecutor()) {
            older.submit(() -> {}).get();
            try (Library outer = MPI.join(first.apply(1))) {
                try (Library inner = MPI.join(second.apply(0))) {
                    assertEquals(0, MPI.COMM_WORLD.getRank());
                    assertEquals(1, outer.world().getGroup().getRank());
                    assertEquals(11, result(older.submit(() -> outer.world().allReduce(1, MPI.SUM))));
                    assertEquals(
                            3,
                            result(older.submit(
                                    () -> Datatype.createContiguous(3, MPI.INT).getSize())));
                    expectError(older.submit(() -> MPI.COMM_WORLD.getRank()), "Library.world()");
                    assertEquals(22, inner.world().allReduce(2, MPI.SUM));
                }
                assertEquals(1, MPI.COMM_WORLD.getRank());
            }
        }
        assertFalse(MPI.isInitialized());
        assertEquals(List.of(11, 22), List.of(result(ofFirst), result(ofSecond)));
    }

    @Test
    void aProgramWrittenForALauncherRunsUnchanged() throws Exception {
        var ranks = begin(2, Guests.byAllGather(2), _ -> {
            MPI.Init(new String[0]);
            assertNull(Thread.getDefaultUncaughtExceptionHandler());
            int sum = MPI.COMM_WORLD.allReduce(MPI.COMM_WORLD.getRank() + 5, MPI.SUM);
            MPI.Finalize();
            return sum;
        });
        assertEquals(List.of(11, 11), List.of(result(ranks.get(0)), result(ranks.get(1))));
    }

    @Test
    void messagesGoToTheHostsLogger() throws Exception {
        List<String> logged = new CopyOnWriteArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                logged.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger logger = Logger.getLogger("dev.verba");
        logger.addHandler(handler);
        try {
            MPI.run(Guests.atAddress(1).apply(0).with("no_such_thing", "1"), _ -> {});
        } finally {
            logger.removeHandler(handler);
        }
        assertTrue(logged.toString().contains("unknown parameter no_such_thing"), logged::toString);
    }
}
