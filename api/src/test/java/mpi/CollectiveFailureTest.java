package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectiveFailureTest {
    private static void overflow(Intracomm world) {
        int[] values = Ints.array(30_000, index -> index == 0 ? Integer.MAX_VALUE : index + world.getRank());
        world.allReduce(values, values.length, MPI.INT, Op.ofInts(Math::addExact, true));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void anOperationThatThrowsOnOneRankReachesEveryRanksHandler(int ranks) {
        Cluster.simulated(ranks).forLongMessages().run(world -> {
            List<MPIException> heard = new ArrayList<>();
            world.setErrhandler(Comm.createErrhandler((_, error) -> heard.add(error)));
            RuntimeException thrown = assertThrows(RuntimeException.class, () -> overflow(world));
            assertEquals(1, heard.size());
            MPIException error = heard.getFirst();
            assertEquals(MPI.ERR_OP, error.getErrorClass());
            assertTrue(error.getMessage().contains("ArithmeticException"), error::getMessage);
            assertEquals(error.getCause() == null ? error : error.getCause(), thrown);
            assertEquals(ranks * (ranks + 1) / 2, world.allReduce(world.getRank() + 1, MPI.SUM));
        });
    }

    @Test
    void byDefaultItEndsTheJobAndNamesTheException() {
        Errors.expectAbort(
                MPI.ERR_OP,
                Cluster.simulated(3).forLongMessages().fatal(),
                CollectiveFailureTest::overflow,
                "in allReduce",
                "ArithmeticException");
    }

    /** In the binomial tree of four ranks, rank 2 passes the message on to rank 3. */
    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void aBlockOfTheWrongLengthIsNotPassedOn(int count) {
        Cluster.simulated(4).with("coll_segment_size", "64").seeds(5).run(world -> {
            int rank = world.getRank();
            int[] data = Ints.array(5, index -> rank == 0 ? index + 1 : -1);
            if (rank == 2) {
                Errors.expect(count < 4 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT, () -> world.bcast(data, count, MPI.INT, 0));
            } else if (rank == 3) {
                Errors.expect(
                        count < 4 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                        () -> world.bcast(data, 4, MPI.INT, 0),
                        "failed on rank 2");
            } else {
                world.bcast(data, 4, MPI.INT, 0);
                assertArrayEquals(new int[] {1, 2, 3, 4, rank == 0 ? 5 : -1}, data);
            }
        });
    }

    /** The sender has no items, fewer, or fewer by whole segments. */
    @ParameterizedTest
    @ValueSource(ints = {0, 31, 16})
    void aShortBlockFailsItsReceiver(int few) {
        Cluster.simulated(3).with("coll_segment_size", "1k").run(world -> {
            int rank = world.getRank();
            int[] own = Ints.array(32, index -> 100 * rank + index);
            int[] row = Ints.array(96, index -> -index);
            for (int odd = 0; odd < 3; odd++) {
                int sent = rank == odd ? few : 32;
                failsIf(rank == 1, () -> world.gather(own, sent, MPI.INT, row, 32, MPI.INT, 1));
                failsIf(
                        rank == 1,
                        () -> world.iGather(own, sent, MPI.INT, row, 32, MPI.INT, 1)
                                .waitFor());
                int room = rank == odd ? 32 : few;
                failsIf(rank == odd, () -> world.scatter(row, few, MPI.INT, own, room, MPI.INT, 1));
            }
            failsIf(rank != 1, () -> world.bcast(own, rank == 1 ? few : 32, MPI.INT, 1));
            CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
            failsIf(true, () -> ring.neighborAllGather(own, few, MPI.INT, row, 32, MPI.INT));

            int[] full = {32, 32, 32};
            int[] fewer = {few, few, few};
            int[] places = {0, 32, 64};
            int[] other = row.clone();
            int sent = rank == 2 ? few : 32;
            failsIf(rank == 1, () -> world.gatherv(own, sent, MPI.INT, row, full, places, MPI.INT, 1));
            failsIf(true, () -> world.scatterv(row, fewer, places, MPI.INT, own, 32, MPI.INT, 1));
            failsIf(true, () -> world.allToAllv(other, fewer, places, MPI.INT, row, full, places, MPI.INT));
            failsIf(true, () -> ring.neighborAllGatherv(own, few, MPI.INT, row, full, places, MPI.INT));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 31, 16})
    void aParameterLetsABlockThatIsNotPassedOnFillLess(int few) {
        Cluster.simulated(3).with("coll_allow_short_blocks", "true").run(world -> {
            int rank = world.getRank();
            int[] got = Ints.array(32, _ -> -1);
            int[] dealt = Ints.array(96, index -> index);
            world.scatterv(dealt, new int[] {few, few, few}, new int[] {0, 32, 64}, MPI.INT, got, 32, MPI.INT, 1);
            assertArrayEquals(Ints.array(32, index -> index < few ? 32 * rank + index : -1), got);
            world.scatter(dealt, few, MPI.INT, got, 32, MPI.INT, 1);
            assertArrayEquals(Ints.array(32, index -> index < few ? few * rank + index : -1), got);
            failsIf(true, () -> world.allGather(got, few, MPI.INT, dealt, 32, MPI.INT));
        });
    }

    private static void failsIf(boolean fails, Runnable call) {
        if (fails) {
            Errors.expect(MPI.ERR_COUNT, call::run);
        } else {
            call.run();
        }
    }

    @Test
    void aShortBlockOfAnAllGatherFailsEveryRank() {
        Cluster.simulated(3).with("coll_segment_size", "1k").seeds(5).run(world -> {
            int[] own = {world.getRank() + 1, world.getRank() + 11};
            int[] counts = {2, 2, 2};
            int sent = world.getRank() == 1 ? 1 : 2;
            Errors.expect(
                    MPI.ERR_COUNT,
                    () -> world.allGatherv(own, sent, MPI.INT, new int[6], counts, new int[] {0, 2, 4}, MPI.INT));
        });
    }

    @Test
    void theCallAfterOneThatOnlySomeRanksRefusedIsNotTakenForIt() {
        Cluster.Program program = world -> {
            for (int step = 1; step <= 2; step++) {
                int[] values = Ints.array(world.getRank() == 1 && step == 1 ? 1 : 2, index -> index + world.getRank());
                try {
                    world.allReduce(values, 2, MPI.INT, MPI.SUM);
                    throw new AssertionError("step " + step + " has succeeded");
                } catch (MPIException refused) {
                    assertEquals(MPI.ERR_BUFFER, refused.getErrorClass());
                }
            }
        };
        Errors.expectAbort(MPI.ERR_OTHER, Cluster.simulated(2), program, "allReduce", "refused");
    }

    @Test
    void norIsTheCallAfterOneWhoseSpansOnlySomeRanksRefused() {
        Cluster.Program program = world -> {
            for (int step = 1; step <= 2; step++) {
                int[] values = {world.getRank() + step, step};
                int[] sums = new int[world.getRank() == 1 && step == 1 ? 1 : 2];
                try {
                    world.allReduce(Span.of(values), Span.of(sums), MPI.SUM);
                    throw new AssertionError("step " + step + " has succeeded");
                } catch (MPIException refused) {
                    assertEquals(MPI.ERR_COUNT, refused.getErrorClass());
                }
            }
        };
        Errors.expectAbort(MPI.ERR_OTHER, Cluster.simulated(2), program, "allReduce", "refused");
    }
}
