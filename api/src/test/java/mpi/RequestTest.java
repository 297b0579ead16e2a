package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RequestTest {
    @Test
    void withNothingFinishedTestsSaySoAndChangeNothing() {
        Cluster.simulated(1).run(world -> {
            Request pending = world.iRecv(new int[1], 1, MPI.INT, 0, 0);
            Request[] requests = {MPI.REQUEST_NULL, pending};
            assertFalse(pending.test());
            assertNull(pending.testStatus());
            assertNull(pending.getStatus());
            assertEquals(MPI.UNDEFINED, Request.testAny(requests));
            assertNull(Request.testAnyStatus(requests));
            assertFalse(Request.testAll(requests));
            assertNull(Request.testAllStatus(requests));
            assertEquals(0, Request.testSome(requests).length);
            assertEquals(0, Request.testSomeStatus(requests).length);
            world.send(new int[1], 1, MPI.INT, 0, 0);
            while (pending.getStatus() == null) {
                assertFalse(pending.isNull());
            }
            assertFalse(pending.isNull());
            assertEquals(1, pending.waitStatus().getCount(MPI.INT));
            assertTrue(pending.isNull());
            pending.free();
        });
    }

    @Test
    void withNoActiveRequestCallsReturnAtOnce() {
        Cluster.simulated(1).run(_ -> {
            for (Request[] none : new Request[][] {{}, {MPI.REQUEST_NULL, MPI.REQUEST_NULL}}) {
                assertEquals(MPI.UNDEFINED, Request.waitAny(none));
                assertEquals(MPI.UNDEFINED, Request.testAnyStatus(none).getIndex());
                assertEquals(MPI.ANY_SOURCE, Request.waitAnyStatus(none).getSource());
                assertNull(Request.waitSome(none));
                assertNull(Request.testSomeStatus(none));
                assertTrue(Request.testAll(none));
                assertEquals(none.length, Request.waitAllStatus(none).length);
            }
            assertEquals(MPI.ANY_TAG, MPI.REQUEST_NULL.waitStatus().getTag());
        });
    }

    static Stream<Named<Function<Request[], Status[]>>> completions() {
        return Stream.of(
                Named.of("waitAny", r -> new Status[] {Request.waitAnyStatus(r)}),
                Named.of(
                        "testAny",
                        r -> Stream.ofNullable(Request.testAnyStatus(r)).toArray(Status[]::new)),
                Named.of("waitSome", Request::waitSomeStatus),
                Named.of("testSome", Request::testSomeStatus));
    }

    @ParameterizedTest
    @MethodSource("completions")
    void eachRequestCompletesOnceWithItsIndex(Function<Request[], Status[]> complete) {
        Cluster.simulated(6).run(world -> {
            if (world.getRank() > 0) {
                world.send(Ints.array(900, _ -> world.getRank()), 900, MPI.INT, 0, 10 + world.getRank());
                return;
            }
            int[][] in = new int[6][900];
            Request[] requests = new Request[6];
            Arrays.setAll(requests, r -> r == 0 ? MPI.REQUEST_NULL : world.iRecv(in[r], 900, MPI.INT, r, MPI.ANY_TAG));
            int[] completions = new int[6];
            while (!Arrays.stream(requests).allMatch(Request::isNull)) {
                for (Status status : complete.apply(requests)) {
                    int index = status.getIndex();
                    completions[index]++;
                    assertArrayEquals(
                            new int[] {index, 10 + index, index},
                            new int[] {status.getSource(), status.getTag(), in[index][899]});
                }
            }
            assertArrayEquals(new int[] {0, 1, 1, 1, 1, 1}, completions);
        });
    }

    @Test
    void testAllCompletesAllOrNone() {
        Cluster.simulated(1).run(world -> {
            Request[] requests = {world.iRecv(new int[1], 1, MPI.INT, 0, 1), world.iRecv(new int[1], 1, MPI.INT, 0, 2)};
            world.send(new int[1], 1, MPI.INT, 0, 1);
            while (requests[0].getStatus() == null) {
                assertFalse(Request.testAll(requests));
            }
            assertFalse(Request.testAll(requests) || requests[0].isNull());
            world.send(new int[1], 1, MPI.INT, 0, 2);
            Status[] statuses = null;
            while (statuses == null) {
                statuses = Request.testAllStatus(requests);
            }
            assertEquals(2, statuses[1].getTag());
            assertTrue(requests[0].isNull() && requests[1].isNull());
        });
    }

    @Test
    void aFailedRequestIsNamedAndTheOthersStillComplete() {
        Cluster.simulated(1).run(world -> {
            Request[] both = {world.iSend(new int[2], 2, MPI.INT, 0, 0), world.iRecv(new int[1], 1, MPI.INT, 0, 0)};
            Errors.expect(MPI.ERR_IN_STATUS, () -> Request.waitAll(both), "waitAll", "Request 1", "MPI_ERR_TRUNCATE");
            assertTrue(both[0].isNull() && both[1].isNull());
            Request[] one = {world.iRecv(new int[1], 1, MPI.INT, 0, 0)};
            world.send(new int[2], 2, MPI.INT, 0, 0);
            Errors.expect(MPI.ERR_TRUNCATE, () -> Request.waitAny(one), "in waitAny:");
            Errors.expect(MPI.ERR_REQUEST, () -> Request.waitAll(new Request[] {one[0], null}), "Element 1");
        });
    }

    @MpiTest(ranks = 2)
    void aFreedSendKeepsItsBufferAndStillArrives(Intracomm world) {
        int count = 300_000;
        if (world.getRank() == 0) {
            world.iSend(new Ints(Ints.Kind.DIRECT, count, i -> i).buffer, count, MPI.INT, 1, 0)
                    .free();
            System.gc();
            Ints.blank(Ints.Kind.DIRECT, count);
            world.barrier();
        } else {
            world.barrier();
            Ints in = Ints.blank(Ints.Kind.DIRECT, count);
            world.recv(in.buffer, count, MPI.INT, 0, 0);
            in.expect("received", i -> i);
        }
    }

    @Test
    void lookingAtSeveralRequestsCompletesNone() {
        Cluster.simulated(1).seeds(1).run(world -> {
            Request[] requests = {
                MPI.REQUEST_NULL, world.iRecv(new int[1], 1, MPI.INT, 0, 1), world.iRecv(new int[1], 1, MPI.INT, 0, 2)
            };
            assertNull(Request.getStatusAny(requests));
            assertEquals(0, Request.getStatusSome(requests).length);
            world.sSend(new int[1], 1, MPI.INT, 0, 2);
            while (Request.getStatusAny(requests) == null) {
                Thread.onSpinWait();
            }
            assertEquals(2, Request.getStatusAny(requests).getIndex());
            assertEquals(2, Request.getStatusSome(requests)[0].getTag());
            assertNull(Request.getStatusAll(requests));
            world.sSend(new int[1], 1, MPI.INT, 0, 1);
            while (Request.getStatusAll(requests) == null) {
                Thread.onSpinWait();
            }
            assertEquals(1, Request.getStatusAll(requests)[1].getTag());
            assertEquals(2, Request.waitSome(requests).length);
            assertNull(Request.getStatusSome(requests));
            Errors.expect(MPI.ERR_COUNT, () -> requests[0].getStatus().setElementsX(MPI.INT, null), "null");
        });
    }
}
