package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rank 1 goes to Finalize, and rank 0 waits for it. Waits that another thread could end are tested as processes. */
@Tag("slow")
class DeadlockWatcherTest {
    private static final int LONG_COUNT = 1 << 18;
    private static final String FOR_RANK_1 = "rank 1, which has";
    private static final String FOR_ANY = "any rank, but all others that could send have";

    @TempDir
    Path folder;

    private static ThreadRanks job(int ranks) {
        return ThreadRanks.of(ranks).within(Duration.ofSeconds(30));
    }

    private static void assertDeadlock(int ranks, String awaited, ThreadRanks.Program program) {
        String message = assertThrows(
                        RankFailedException.class,
                        () -> job(ranks).run(world -> {
                            LocalRank.current().threadLevel = MPI.THREAD_SINGLE;
                            program.run(world);
                        }))
                .getMessage();
        String expected = "(?s).*rank 0: waits for " + awaited + " already called MPI.Finalize. That is a deadlock."
                + " Before Finalize, [^\n]*(\n\tat [^\n]*){1,20}DeadlockWatcherTest.*";
        assertTrue(message.matches(expected), message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "recv",
                "send",
                "sSend",
                "sendRecv",
                "probe",
                "mProbe",
                "allReduce",
                "waitAll",
                "waitAny",
                "waitSome",
                "persistent",
                "partitionedReceive",
                "partitionedSend",
                "detachBuffer",
                "flushBuffer",
                "disconnect",
                "split",
                "createGroup",
                "createFromGroup",
                "createIntercomm",
                "allocateWindow",
                "openFile"
            })
    void theJobEndsAndNamesTheCall(String call) {
        assertDeadlock(2, FOR_RANK_1, world -> {
            Intracomm comm = world.dup();
            if (world.getRank() == 0) {
                waitIn(call, comm);
            }
        });
    }

    private void waitIn(String call, Intracomm comm) {
        int[] data = values(0);
        switch (call) {
            case "recv" -> comm.recv(data, 1, MPI.INT, 1, 0);
            case "send" -> comm.send(data, LONG_COUNT, MPI.INT, 1, 0);
            case "sSend" -> comm.sSend(data, 1, MPI.INT, 1, 0);
            case "sendRecv" -> comm.sendRecv(data, 1, MPI.INT, 1, 0, new int[1], 1, MPI.INT, 1, 0);
            case "probe" -> comm.probe(1, 0);
            case "mProbe" -> new Message().mProbe(1, 0, comm);
            case "allReduce" -> comm.allReduce(data, 1, MPI.INT, MPI.SUM);
            case "waitAll" -> Request.waitAll(new Request[] {comm.iRecv(data, 1, MPI.INT, 1, 0)});
            case "waitAny" -> Request.waitAny(new Request[] {MPI.REQUEST_NULL, comm.iRecv(data, 1, MPI.INT, 1, 0)});
            case "waitSome" -> Request.waitSome(new Request[] {comm.iBarrier(), comm.iRecv(data, 1, MPI.INT, 1, 0)});
            case "persistent" -> started(comm.recvInit(data, 1, MPI.INT, 1, 0)).waitFor();
            case "partitionedReceive" ->
                started(comm.pRecvInit(data, 2, 1, MPI.INT, 1, 0, MPI.INFO_NULL))
                        .waitFor();
            case "partitionedSend" -> {
                Prequest send = started(comm.pSendInit(data, 1, LONG_COUNT, MPI.INT, 1, 0, MPI.INFO_NULL));
                send.pReady(0);
                send.waitFor();
            }
            case "detachBuffer", "flushBuffer" -> {
                MPI.attachBuffer(MPI.BUFFER_AUTOMATIC);
                comm.bSend(data, LONG_COUNT, MPI.INT, 1, 0);
                if (call.equals("flushBuffer")) {
                    MPI.flushBuffer();
                }
                MPI.detachBuffer();
            }
            case "disconnect" -> {
                comm.iRecv(data, 1, MPI.INT, 1, 0).free();
                comm.disconnect();
            }
            case "split" -> comm.split(0, 0);
            case "createGroup" -> comm.createGroup(comm.getGroup().incl(new int[] {1, 0}), 0);
            case "createFromGroup" ->
                Comm.createFromGroup(comm.getGroup().incl(new int[] {1, 0}), "t", MPI.INFO_NULL, MPI.ERRORS_RETURN);
            case "createIntercomm" -> comm.createIntercomm(MPI.COMM_SELF, 0, 1, 0);
            case "allocateWindow" -> Win.allocate(8, 1, MPI.INFO_NULL, comm);
            case "openFile" -> open(comm);
            default -> throw new IllegalArgumentException(call);
        }
    }

    private static Prequest started(Prequest request) {
        request.start();
        return request;
    }

    private File open(Comm comm) {
        return new File(comm, folder.resolve("data").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    }

    private static int[] values(int rank) {
        return IntStream.range(0, LONG_COUNT).map(i -> 7 * i + rank + 1).toArray();
    }

    @Test
    void aDuplicateWaitsForItsFirstRank() {
        assertDeadlock(2, FOR_RANK_1, world -> {
            Intracomm reversed = world.split(0, -world.getRank());
            if (world.getRank() == 0) {
                reversed.dup();
            }
        });
    }

    /** Rank 2 stays, but is no member. */
    @ParameterizedTest
    @ValueSource(strings = {"recv", "probe", "intercomm"})
    void aWildcardNeedsOnlyItsCommunicatorToHaveLeft(String call) {
        assertDeadlock(3, FOR_ANY, world -> {
            int rank = world.getRank();
            Intracomm pair = world.split(rank / 2, 0);
            Comm comm =
                    call.equals("intercomm") && rank < 2 ? pair.createIntercomm(MPI.COMM_SELF, 0, 1 - rank, 0) : pair;
            if (rank == 2) {
                world.recvInt(0, 0);
            } else if (rank == 0 && call.equals("probe")) {
                comm.probe(MPI.ANY_SOURCE, 0);
            } else if (rank == 0) {
                comm.recvInt(MPI.ANY_SOURCE, 0);
            }
        });
    }

    @Test
    void aWildcardAsksRanksThatItHasNeverMet() {
        assertDeadlock(5, FOR_ANY, world -> {
            if (world.getRank() == 0) {
                world.recvInt(MPI.ANY_SOURCE, 0);
            }
        });
    }

    @Test
    void aPeerThatLeavesLateIsNoticedBehindAnotherRequestAndAmidTraffic() {
        assertDeadlock(3, FOR_RANK_1, world -> {
            switch (world.getRank()) {
                case 0 ->
                    Request.waitAll(new Request[] {
                        world.iRecv(new int[1], 1, MPI.INT, 2, 0), world.iRecv(new int[1], 1, MPI.INT, 1, 0)
                    });
                case 1 -> Thread.sleep(800);
                default -> {
                    while (true) {
                        world.send(2, 0, 9);
                        Thread.sleep(2);
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "fence, true",
        "free, true",
        "wait, true",
        "complete, true",
        "put, true",
        "fence, false",
        "wait, false",
        "complete, false",
        "sSend, false"
    })
    void anEpochNeedsTheOtherRanksCall(String call, boolean shared) {
        assertDeadlock(2, FOR_RANK_1, world -> {
            Win win = window(world, shared);
            Group other = world.getGroup().incl(new int[] {1});
            if (world.getRank() == 1) {
                world.iRecv(new int[1], 1, MPI.INT, 0, 5).free();
                return;
            }
            switch (call) {
                case "fence" -> win.fence(0);
                case "free" -> win.free();
                case "sSend" -> world.sSend(new int[] {3}, 1, MPI.INT, 1, 0);
                case "wait" -> {
                    win.post(other, 0);
                    win.waitFor();
                }
                default -> {
                    win.start(other, 0);
                    if (call.equals("put")) {
                        win.put(new int[] {3}, 1, MPI.INT, 1, 0, 1, MPI.INT);
                    }
                    win.complete();
                }
            }
        });
    }

    private static Win window(Intracomm world, boolean shared) {
        return shared
                ? Win.allocateShared(4L * LONG_COUNT, 4, MPI.INFO_NULL, world)
                : new Win(Span.of(values(world.getRank())), MPI.INFO_NULL, world);
    }

    /** The target is the waiting rank, the holder, or a third that has left too. */
    @ParameterizedTest
    @CsvSource({
        "true, 0, true, true", "true, 1, true, false", "true, 2, false, true",
        "false, 0, true, true", "false, 1, true, false", "false, 2, false, true"
    })
    void aLockThatWasTakenToFinalizeNamesItsHolder(boolean shared, int target, boolean heldAlone, boolean wantedAlone) {
        assertDeadlock(3, "a window's lock that is held by " + FOR_RANK_1, world -> {
            Win win = window(world, shared);
            if (world.getRank() == 1) {
                win.lock(heldAlone ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, target, 0);
            }
            world.barrier();
            if (world.getRank() == 0) {
                win.lock(wantedAlone ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, target, 0);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRankThatHasLeftStillServesItsWindowAndItsSharedLockKeepsNoReaderOut(boolean shared) {
        job(2).run(world -> {
            Win win = window(world, shared);
            if (world.getRank() == 1) {
                win.lock(MPI.LOCK_SHARED, 1, 0);
                return;
            }
            Thread.sleep(600);
            int[] back = new int[LONG_COUNT];
            win.lock(MPI.LOCK_SHARED, 1, 0);
            win.put(values(5), LONG_COUNT, MPI.INT, 1, 0, LONG_COUNT, MPI.INT);
            win.flush(1);
            win.get(back, LONG_COUNT, MPI.INT, 1, 0, LONG_COUNT, MPI.INT);
            win.unlock(1);
            assertArrayEquals(values(5), back);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingAFileWaitsForTheOthersAlsoBehindAnEarlierCall(boolean behind) {
        assertDeadlock(2, FOR_RANK_1, world -> {
            File file = open(world);
            if (world.getRank() == 0) {
                if (behind) {
                    var _ = file.iWriteAtAll(0, new int[] {3}, 1, MPI.INT);
                    file.sync();
                }
                file.close();
            }
        });
    }

    @Test
    void aRankThatHasLeftIsNoFaultWhileASlowOneCanStillAnswer() {
        job(3).run(world -> {
            world.barrier();
            LocalRank.current().threadLevel = MPI.THREAD_SINGLE;
            int[] data = {world.getRank()};
            if (world.getRank() == 2) {
                Thread.sleep(1200);
                world.send(data, 1, MPI.INT, 0, 0);
            } else if (world.getRank() == 0) {
                Request never = world.iRecv(new int[1], 1, MPI.INT, 1, 1);
                Request late = world.iRecv(data, 1, MPI.INT, MPI.ANY_SOURCE, 0);
                assertEquals(1, Request.waitAny(new Request[] {never, late}));
                assertEquals(2, data[0]);
                never.cancel();
                never.waitFor();
            }
        });
    }

    @Test
    void aFreedReceiveStillMatchesWhileItsRankIsLeaving() {
        int[] received = new int[LONG_COUNT];
        job(2).run(world -> {
            if (world.getRank() == 1) {
                world.iRecv(received, LONG_COUNT, MPI.INT, 0, 0).free();
            } else {
                Thread.sleep(600);
                world.sSend(values(0), LONG_COUNT, MPI.INT, 1, 0);
            }
        });
        assertArrayEquals(values(0), received);
    }
}
