package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rank 1 goes straight to Finalize, and rank 0 waits for it. */
@Tag("slow")
class VainWaitsTest {
    private static final int LONG_COUNT = 1 << 18;

    @ParameterizedTest
    @CsvSource({
        "recv, rank 1",
        "send, rank 1",
        "probe, rank 1",
        "allReduce, rank 1",
        "waitAll, rank 1",
        "waitAny, rank 1",
        "wildcard, any rank"
    })
    void theJobEndsAndNamesTheCall(String call, String awaited) {
        Throwable end = assertThrows(
                RankFailedException.class,
                () -> ThreadRanks.of(2).run(world -> {
                    world.barrier();
                    if (world.getRank() == 0) {
                        waitIn(call, world);
                    }
                }));
        String message = end.getMessage();
        assertTrue(message.contains("rank 0: waits for " + awaited), message);
        assertTrue(message.contains("already called MPI.Finalize"), message);
        assertTrue(message.contains("VainWaitsTest.waitIn"), message);
    }

    private static void waitIn(String call, Intracomm world) {
        LocalRank.current().threadLevel = MPI.THREAD_SINGLE;
        int[] data = new int[LONG_COUNT];
        switch (call) {
            case "recv" -> world.recv(data, 1, MPI.INT, 1, 0);
            case "send" -> world.send(data, LONG_COUNT, MPI.INT, 1, 0);
            case "probe" -> world.probe(1, 0);
            case "allReduce" -> world.allReduce(data, 1, MPI.INT, MPI.SUM);
            case "waitAll" -> Request.waitAll(new Request[] {world.iRecv(data, 1, MPI.INT, 1, 0)});
            case "waitAny" -> Request.waitAny(new Request[] {MPI.REQUEST_NULL, world.iRecv(data, 1, MPI.INT, 1, 0)});
            default -> world.recv(data, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        }
    }

    @Test
    void aRankThatHasLeftIsNoFaultWhileASlowOneCanStillAnswer() {
        ThreadRanks.of(3).run(world -> {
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
        ThreadRanks.of(2).run(world -> {
            int[] data = new int[LONG_COUNT];
            if (world.getRank() == 1) {
                world.iRecv(data, LONG_COUNT, MPI.INT, 0, 0).free();
            } else {
                Thread.sleep(600);
                world.send(data, LONG_COUNT, MPI.INT, 1, 0);
            }
        });
    }
}
