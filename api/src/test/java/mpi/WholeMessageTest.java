package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import mpi.junit.MpiTest;

class WholeMessageTest {
    private static final int THREADS = 4;
    private static final int MESSAGES = 40;

    private static int[] message(int source, int tag) {
        return Ints.array(tag * tag * 20, i -> source + i);
    }

    @MpiTest(ranks = 3)
    void threadsWithWildcardsEachGetWholeMessages(Intracomm world) throws Exception {
        if (world.getRank() > 0) {
            for (int tag = 0; tag < MESSAGES; tag++) {
                world.send(Span.of(message(world.getRank(), tag)), 0, tag);
            }
            return;
        }
        Set<List<Integer>> seen = ConcurrentHashMap.newKeySet();
        Callable<Boolean> receive = () -> {
            Received<int[]> got = world.recvArrayStatus(int[].class, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertArrayEquals(message(got.source(), got.tag()), got.value());
            return seen.add(List.of(got.source(), got.tag()));
        };
        try (var pool = Executors.newFixedThreadPool(THREADS)) {
            for (Future<Boolean> done : pool.invokeAll(
                    Stream.generate(() -> receive).limit(2 * MESSAGES).toList())) {
                done.get();
            }
        }
        assertEquals(2 * MESSAGES, seen.size());
    }

    @MpiTest(ranks = 2)
    void aMessageOfAnotherTypeFailsWithoutHoldingUpItsSender(Intracomm world) {
        if (world.getRank() == 1) {
            world.sSend(Span.of(new byte[100_001]), 0, 0);
            world.send(Span.of(new boolean[] {true, false}), 0, 0);
            return;
        }
        expect(MPI.ERR_TYPE, () -> world.recvArray(String[].class, 1, 0), "recvObject");
        expect(MPI.ERR_COUNT, () -> world.recvArray(double[].class, 1, 0), "100001 bytes", "double[]", "recvArray");
        assertArrayEquals(new boolean[] {true, false}, world.recvArray(boolean[].class, 1, 0));
        assertEquals(0, world.recvArray(long[].class, MPI.PROC_NULL, 0).length);
    }
}
