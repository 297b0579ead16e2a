package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests, reductions, and the collectives that carry arrays. */
class ObjectOperationsTest {
    private record Particle(double x, int id) {}

    private static double[] row(int from, int to) {
        return new Random(100L * from + to)
                .doubles((from * 7 + to * 3) % 5 * 777L)
                .toArray();
    }

    private static double[][] rows(int size, java.util.function.IntFunction<double[]> each) {
        return IntStream.range(0, size).mapToObj(each).toArray(double[][]::new);
    }

    @Test
    void receivesMatchInTheOrderInWhichTheyWerePosted() {
        Cluster.simulated(2).run(world -> {
            if (world.getRank() == 1) {
                double[][] sent = rows(9, i -> row(1, i));
                Request early = world.iSendObject(sent, 0, 4);
                sent[0][0] = -1;
                world.sendObject("second", 0, 5);
                world.sendObject("third", 0, 6);
                early.waitFor();
                return;
            }
            ObjectRequest<double[][]> first = world.iRecvObject(double[][].class, MPI.ANY_SOURCE, MPI.ANY_TAG);
            ObjectRequest<String> second = world.iRecvObject(String.class, 1, MPI.ANY_TAG);
            assertEquals("third", world.recvObject(String.class, 1, MPI.ANY_TAG));
            Request.waitAll(new Request[] {second});
            assertEquals(
                    List.of("second", 5),
                    List.of(second.value(), second.received().tag()));
            assertArrayEquals(rows(9, i -> row(1, i)), first.value());
            assertSame(first.value(), first.value());
        });
    }

    @MpiTest(ranks = 1)
    void aRequestCanBeCancelledFreedOrAwaitedAsAFuture(Intracomm world) {
        ObjectRequest<String> cancelled = world.iRecvObject(String.class, 0, 1);
        assertFalse(cancelled.test());
        cancelled.cancel();
        assertNull(cancelled.value());
        assertTrue(cancelled.received().status().isCancelled());
        assertNull(world.iRecvObject(String.class, MPI.PROC_NULL, 0).value());

        ObjectRequest<String> later = world.iRecvObject(String.class, 0, 2);
        var text = later.toFuture().thenApply(_ -> later.value());
        ObjectRequest<String> freed = world.iRecvObject(String.class, 0, 3);
        freed.free();
        ObjectRequest<String> wrong = world.iRecvObject(String.class, 0, 4);
        world.sendObject("later", 0, 2);
        world.sendObject("lost", 0, 3);
        world.sendObject(4, 0, 4);
        assertEquals("later", text.join());
        expect(MPI.ERR_REQUEST, freed::value, "freed");
        expect(MPI.ERR_TYPE, wrong::value, "java.lang.Integer");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 8})
    void reductionsMergeCopiesInRankOrder(int size) {
        Cluster.simulated(size).seeds(1).run(world -> {
            List<Integer> own = new ArrayList<>(List.of(world.getRank()));
            List<Integer> all = IntStream.range(0, size).boxed().toList();
            BinaryOperator<List<Integer>> append = (left, right) -> {
                left.addAll(right);
                return left;
            };
            assertEquals(all, world.allReduceObject(own, List.class, append));
            for (int root = 0; root < size; root++) {
                assertEquals(root == world.getRank() ? all : null, world.reduceObject(own, List.class, append, root));
            }
            long[] sum = {world.getRank() + 1};
            long[] total = world.allReduceObject(sum, long[].class, (left, right) -> {
                left[0] += right[0];
                return left;
            });
            assertEquals(List.of(world.getRank() + 1L, size * (size + 1L) / 2), List.of(sum[0], total[0]));
            assertEquals(List.of(world.getRank()), own);
        });
    }

    @MpiTest(ranks = 4)
    void aFailedReductionFailsTheRanksThatNeedIt(Intracomm world) {
        int rank = world.getRank();
        BinaryOperator<Integer> picky = (left, right) -> {
            if (right == 3) {
                throw new ArithmeticException("not 3");
            }
            return left + right;
        };
        if (rank == 2) {
            assertThrows(ArithmeticException.class, () -> world.allReduceObject(rank, Integer.class, picky));
        } else {
            expect(MPI.ERR_OP, () -> world.allReduceObject(rank, Integer.class, picky), "rank 2", "not 3");
        }
        Object value = rank == 3 ? new Object() : "fine";
        expect(MPI.ERR_TYPE, () -> world.reduceObject(value, Object.class, (a, _) -> a, 1), "rank 3", "Serializable");
        expect(MPI.ERR_ROOT, () -> world.reduceObject(1, Integer.class, Integer::sum, 4));
        assertEquals(6, world.allReduceObject(rank, Integer.class, Integer::sum));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 6})
    void arraysOfUnequalLengthNeedNoCounts(int size) {
        Cluster.simulated(size).seeds(2).run(world -> {
            int rank = world.getRank();
            int root = size - 1;
            double[][] column = rows(size, from -> row(from, 0));
            assertArrayEquals(column, world.allGatherArrays(row(rank, 0)));
            assertArrayEquals(rank == root ? column : null, world.gatherArrays(row(rank, 0), root));
            assertArrayEquals(row(rank, 0), world.scatterArrays(rank == root ? column : null, double[].class, root));
            assertArrayEquals(
                    rows(size, from -> row(from, rank)), world.allToAllArrays(rows(size, to -> row(rank, to))));
            assertArrayEquals(column, world.bcastObject(rank == root ? column : null, double[][].class, root));

            List<Map<String, double[]>> got = world.allToAllObjects(
                    IntStream.range(0, size)
                            .mapToObj(to -> Map.of("from " + rank, row(rank, to)))
                            .toList(),
                    Map.class);
            for (int from = 0; from < size; from++) {
                assertArrayEquals(row(from, rank), got.get(from).get("from " + from));
            }
            assertArrayEquals(
                    IntStream.range(0, size)
                            .mapToObj(ObjectOperationsTest::particles)
                            .toArray(),
                    world.allGatherArrays(particles(rank)));
        });
    }

    private static Particle[] particles(int rank) {
        return IntStream.range(0, rank)
                .mapToObj(id -> new Particle(rank + 0.5, id))
                .toArray(Particle[]::new);
    }

    @MpiTest(ranks = 2)
    void wrongArraysFailWithoutLeavingARankWaiting(Intracomm world) {
        int rank = world.getRank();
        expect(MPI.ERR_TYPE, () -> world.allGatherArrays(rank == 0 ? new int[2] : (Object) new float[2]), "same type");
        expect(MPI.ERR_TYPE, () -> world.allGatherArrays(rank == 0 ? new int[2] : null), "An array is null");
        expect(MPI.ERR_TYPE, () -> world.allGatherArrays(new String[0]), "call for objects");
        expect(MPI.ERR_TYPE, () -> world.allGatherArrays(new Particle[rank]), "Record 0 is null");
        expect(rank == 0 ? MPI.ERR_COUNT : MPI.ERR_TYPE, () -> world.allToAllArrays(new int[1 + rank][1]), "1 values");
        assertArrayEquals(new int[][] {{0}, {1}}, world.allGatherArrays(new int[] {rank}));
    }

    @MpiTest(ranks = 2)
    void largeArraysAreNotCopied(Intracomm world) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] large = new Random(3).longs(2 << 20).toArray();
        long bytes = 8L * large.length;
        for (Object mate : List.of("compact", Locale.ROOT)) {
            long before = threads.getCurrentThreadAllocatedBytes();
            if (world.getRank() == 0) {
                world.sendObject(List.of(large, mate), 1, 0);
            } else {
                assertArrayEquals(
                        large, (long[]) world.recvObject(List.class, 0, 0).getFirst());
            }
            long spare = threads.getCurrentThreadAllocatedBytes() - before - world.getRank() * bytes;
            assertTrue(spare < bytes / 2, spare + " bytes were allocated beside the array");
        }
    }
}
