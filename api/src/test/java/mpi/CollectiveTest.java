package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Ints.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm at 1 to 17 ranks, with data, and kinds of buffer, that differ from rank to rank. */
class CollectiveTest {
    private static final int[] VECTOR_LENGTHS = {0, 1, 5, 333};
    private static final int[] BLOCK_LENGTHS = {0, 1, 37};

    private static void atEverySize(String collective, String algorithm, Cluster.Program program) {
        for (int ranks = 1; ranks <= 17; ranks++) {
            Cluster.simulated(ranks)
                    .with("coll_" + collective + "_algorithm", algorithm)
                    .seeds(2)
                    .run(program);
        }
    }

    private static int value(int rank, int index) {
        return (rank + 1) * 0x9E3779B1 + index * (rank + 7);
    }

    private static IntUnaryOperator sumOver(int ranks) {
        return i -> IntStream.range(0, ranks).map(rank -> value(rank, i)).sum();
    }

    private static int[] someRoots(Intracomm world) {
        int size = world.getSize();
        return IntStream.of(0, 1 % size, size / 2, size - 1).distinct().toArray();
    }

    @Test
    void nobodyLeavesABarrierBeforeAllHaveEntered() {
        for (int ranks = 1; ranks <= 17; ranks++) {
            AtomicInteger entries = new AtomicInteger();
            Cluster.simulated(ranks).seeds(1).run(world -> {
                for (int round = 1; round <= 10; round++) {
                    entries.incrementAndGet();
                    world.barrier();
                    assertTrue(entries.get() >= round * world.getSize());
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"binomial", "scatter_ring"})
    void broadcast(String algorithm) {
        atEverySize("bcast", algorithm, world -> {
            for (int root : someRoots(world)) {
                for (int count : VECTOR_LENGTHS) {
                    Kind kind = Kind.number(world.getRank() + root + count);
                    Ints data = world.getRank() == root
                            ? new Ints(kind, count, i -> value(root, i))
                            : Ints.blank(kind, count);
                    world.bcast(data.buffer, count, data.type, root);
                    data.expect("from " + root, i -> value(root, i));
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"binomial", "ring"})
    void reduce(String algorithm) {
        atEverySize("reduce", algorithm, world -> {
            int rank = world.getRank();
            IntUnaryOperator own = i -> value(rank, i);
            for (int root : someRoots(world)) {
                for (int count : VECTOR_LENGTHS) {
                    Kind kind = Kind.number(rank + root + count);
                    Ints in = new Ints(kind, count, own);
                    Ints out = Ints.blank(kind, count);
                    world.reduce(in.buffer, rank == root ? out.buffer : null, count, in.type, MPI.SUM, root);
                    in.expect("input", own);
                    out.expect("result", rank == root ? sumOver(world.getSize()) : _ -> Ints.POISON);
                    world.reduce(in.buffer, count, in.type, MPI.SUM, root);
                    in.expect("in place", rank == root ? sumOver(world.getSize()) : own);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"recursive_doubling", "halving_doubling", "ring"})
    void allReduce(String algorithm) {
        atEverySize("allreduce", algorithm, world -> {
            IntUnaryOperator own = i -> value(world.getRank(), i);
            for (int count : VECTOR_LENGTHS) {
                Kind kind = Kind.number(world.getRank() + count);
                Ints in = new Ints(kind, count, own);
                Ints out = Ints.blank(kind, count);
                world.allReduce(in.buffer, out.buffer, count, in.type, MPI.SUM);
                in.expect("input", own);
                out.expect("result", sumOver(world.getSize()));
                world.allReduce(in.buffer, count, in.type, MPI.SUM);
                in.expect("in place", sumOver(world.getSize()));
                Ints twice = new Ints(kind, count, own);
                world.allReduce(twice.buffer, twice.buffer, count, twice.type, MPI.SUM);
                twice.expect("one buffer twice", sumOver(world.getSize()));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"recursive_doubling", "halving_doubling", "ring"})
    void roundingIsTheSameOnEveryRankAndEveryRun(String algorithm) {
        double[][] first = {null};
        Cluster cluster = Cluster.simulated(7).with("coll_allreduce_algorithm", algorithm);
        cluster.with("coll_segment_size", "256").seeds(6).run(world -> {
            SplittableRandom draw = new SplittableRandom(world.getRank());
            double[] data = draw.doubles(500)
                    .map(x -> Math.scalb(x - 0.5, draw.nextInt(40)))
                    .toArray();
            world.allReduce(data, data.length, MPI.DOUBLE, MPI.SUM);
            if (first[0] == null) {
                first[0] = data;
            }
            assertArrayEquals(first[0], data);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"doubling", "ring"})
    void allGather(String algorithm) {
        atEverySize("allgather", algorithm, world -> {
            int rank = world.getRank();
            for (int count : BLOCK_LENGTHS) {
                IntUnaryOperator all = i -> value(i / count, i % count);
                Ints in = new Ints(Kind.number(rank), count, i -> value(rank, i));
                Ints out = Ints.blank(Kind.number(rank + count), count * world.getSize());
                world.allGather(in.buffer, count, in.type, out.buffer, count, out.type);
                out.expect("result", all);
                Ints both = new Ints(Kind.number(rank + 2), out.count, i -> i / count == rank ? all.applyAsInt(i) : 0);
                world.allGather(both.buffer, count, both.type);
                both.expect("in place", all);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "pairwise"})
    void allToAll(String algorithm) {
        atEverySize("alltoall", algorithm, world -> {
            int rank = world.getRank();
            for (int count : BLOCK_LENGTHS) {
                IntUnaryOperator transposed = i -> value(i / count, rank * count + i % count);
                Ints in = new Ints(Kind.number(rank), count * world.getSize(), i -> value(rank, i));
                Ints out = Ints.blank(Kind.number(rank + count), in.count);
                world.allToAll(in.buffer, count, in.type, out.buffer, count, out.type);
                out.expect("result", transposed);
                world.allToAll(in.buffer, count, in.type);
                in.expect("in place", transposed);
            }
        });
    }

    @ParameterizedTest(name = "{0} ranks")
    @ValueSource(ints = {2, 3, 4})
    void longMessagesTakeTheTablesAlgorithmsInBoundedScratchMemory(int ranks) {
        int count = 300_007;
        Cluster.simulated(ranks)
                .forLongMessages()
                .with("coll_segment_size", "16k")
                .seeds(2)
                .run(world -> {
                    int rank = world.getRank();
                    Ints data = new Ints(Kind.number(rank * 5), count, i -> value(rank, i));
                    world.reduce(data.buffer, count, data.type, MPI.SUM, 1);
                    world.bcast(data.buffer, count, data.type, 1);
                    data.expect("reduced and broadcast", sumOver(ranks));
                    world.allReduce(data.buffer, count, data.type, MPI.SUM);
                    world.allToAll(data.buffer, count / ranks, data.type);
                    world.allToAll(data.buffer, count / ranks, data.type);
                    data.expect(
                            "all-reduced and transposed twice", sumOver(ranks).andThen(sum -> sum * ranks));
                    assertTrue(Cluster.counter("scratch_bytes") < count * 4 / 2);
                });
    }

    @Test
    void pairsAreNeverCutInTheMiddle() {
        Cluster.simulated(5).seeds(10).with("coll_allreduce_algorithm", "ring").run(world -> {
            var pairs = MPI.newByteBuffer(16 * 101);
            for (int i = 0; i < 101; i++) {
                pairs.putDouble(16 * i, (i + world.getRank()) % 5).putInt(16 * i + 8, world.getRank());
            }
            world.allReduce(pairs, 101, MPI.DOUBLE_INT, MPI.MINLOC);
            for (int i = 0; i < 101; i++) {
                assertEquals(0, pairs.getDouble(16 * i));
                assertEquals(Math.floorMod(-i, 5), pairs.getInt(16 * i + 8));
            }
        });
    }

    @Test
    void collectivesAndWildcardReceivesDoNotMeet() {
        Cluster.simulated(3).run(world -> {
            int[] in = new int[1];
            Request request = world.iRecv(in, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            int[] all = new int[3];
            world.allGather(new int[] {world.getRank()}, 1, MPI.INT, all, 1, MPI.INT);
            int[] alone = {world.getRank()};
            MPI.COMM_SELF.allReduce(alone, 1, MPI.INT, MPI.SUM);
            world.send(new int[] {Arrays.stream(all).sum() + alone[0]}, 1, MPI.INT, world.getRank(), 0);
            request.waitFor();
            assertEquals(3 + world.getRank(), in[0]);
        });
    }

    @Test
    void ranksThatCallDifferentCollectivesAreToldSo() {
        Errors.expectAbort(
                MPI.ERR_OTHER,
                Cluster.simulated(2),
                world -> {
                    if (world.getRank() == 0) {
                        world.bcast(new int[1], 1, MPI.INT, 0);
                    } else {
                        world.allReduce(new int[1], 1, MPI.INT, MPI.SUM);
                    }
                },
                "rank 1",
                "called allReduce where rank 0",
                "bcast");
    }

    @Test
    void reductionsOfUnequalLengthFailOnBothRanks() {
        Cluster.simulated(2).with("coll_segment_size", "1k").run(world -> {
            int count = 2 + world.getRank();
            Errors.expect(
                    world.getRank() == 0 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    () -> world.allReduce(new int[count], count, MPI.INT, MPI.SUM),
                    "8",
                    "12");
        });
    }
}
