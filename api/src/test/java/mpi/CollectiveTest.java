package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import mpi.Ints.Kind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm at 1 to 17 ranks, with data, and kinds of buffer, that differ from rank to rank. */
@Tag("slow")
class CollectiveTest {
    /** In blocks, round robin, uneven, and each alone. */
    private static final List<IntUnaryOperator> PLACEMENTS =
            List.of(rank -> rank / 3, rank -> rank % 3, rank -> Integer.bitCount(rank * 5) % 4, rank -> 20 - rank);

    private static void atEverySize(String collective, String algorithm, Cluster.Program program) {
        for (int ranks = 1; ranks <= 17; ranks++) {
            Cluster cluster = Cluster.simulated(ranks)
                    .with("coll_" + collective + "_algorithm", algorithm)
                    .seeds(1);
            if (List.of("host_aware", "lanes", "relayed", "two_trees").contains(algorithm)) {
                cluster.onHosts(PLACEMENTS.getFirst()).run(program);
                cluster.onHosts(PLACEMENTS.get(1 + ranks % 3));
            }
            cluster.run(program);
        }
    }

    private static void atEverySize(String collective, String algorithm, int count, ObjIntConsumer<Trials> trial) {
        atEverySize(collective, algorithm, world -> {
            Trials trials = new Trials(world, Trials.Style.BLOCKING);
            trial.accept(trials, world.getSize() % 3);
            trial.accept(trials, count);
        });
    }

    private static int value(int rank, int index) {
        return Trials.value(rank, index);
    }

    private static IntUnaryOperator sumOver(int ranks) {
        return i -> IntStream.range(0, ranks).map(rank -> value(rank, i)).sum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dissemination", "tree", "host_aware"})
    void nobodyLeavesABarrierBeforeAllHaveEntered(String algorithm) {
        AtomicInteger entries = new AtomicInteger();
        atEverySize("barrier", algorithm, world -> {
            // No rank can have passed the first barrier of this run yet.
            int before = entries.get();
            world.barrier();
            for (int round = 1; round <= 4; round++) {
                entries.incrementAndGet();
                world.barrier();
                assertTrue(entries.get() >= before + round * world.getSize());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"binomial", "halving", "scatter_ring", "two_trees", "host_aware"})
    void broadcast(String algorithm) {
        atEverySize("bcast", algorithm, 101, Trials::broadcast);
    }

    @ParameterizedTest
    @ValueSource(strings = {"binomial", "halving", "ring", "two_trees", "host_aware"})
    void reduce(String algorithm) {
        atEverySize("reduce", algorithm, 41, Trials::reduce);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recursive_doubling", "halving_doubling", "ring", "star", "host_aware", "lanes"})
    void allReduce(String algorithm) {
        atEverySize("allreduce", algorithm, 41, Trials::allReduce);
    }

    @ParameterizedTest
    @ValueSource(strings = {"doubling", "halving", "pairwise", "host_aware"})
    void reduceScatter(String algorithm) {
        atEverySize("reducescatter", algorithm, world -> new Trials(world, Trials.Style.BLOCKING).reduceScatter(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"doubling", "ring", "host_aware", "lanes"})
    void allGather(String algorithm) {
        atEverySize("allgather", algorithm, world -> {
            Trials trials = new Trials(world, Trials.Style.BLOCKING);
            trials.allGather(7);
            trials.allGatherv(3);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"bruck", "direct", "pairwise", "host_aware", "relayed"})
    void allToAll(String algorithm) {
        atEverySize("alltoall", algorithm, world -> new Trials(world, Trials.Style.BLOCKING).allToAll(9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"linear", "binomial"})
    void gatherAndScatter(String algorithm) {
        atEverySize("gather", algorithm, 7, Trials::gatherAndScatter);
        atEverySize("scatter", algorithm, 7, Trials::gatherAndScatter);
    }

    /** Hosts of 5 and of 8 ranks, and a last one with a single rank or none. */
    @ParameterizedTest
    @CsvSource({"15, 5", "16, 5", "16, 8"})
    void longMessagesAreCutWithinHostsToo(int ranks, int perHost) {
        Cluster.simulated(ranks)
                .forLongMessages()
                .seeds(1)
                .onHosts(rank -> rank / perHost)
                .run(world -> {
                    Trials trials = new Trials(world, Trials.Style.BLOCKING);
                    trials.broadcast(25_001);
                    trials.reduce(25_001);
                    trials.allReduce(25_001);
                    trials.allGather(1_601);
                    trials.reduceScatter(1_601);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"doubling", "halving", "chain"})
    void scans(String algorithm) {
        for (int ranks = 1; ranks <= 17; ranks++) {
            Cluster.simulated(ranks)
                    .with("coll_scan_algorithm", algorithm)
                    .with("coll_exscan_algorithm", algorithm)
                    .with("coll_segment_size", ranks % 2 == 0 ? "24" : "1k")
                    .seeds(1)
                    .run(world -> new Trials(world, Trials.Style.BLOCKING).scans(41));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void segmentsTakeTwoTreesInTurn(int placement) {
        Cluster.simulated(11 + placement)
                .onHosts(PLACEMENTS.get(placement))
                .with("coll_bcast_algorithm", "two_trees")
                .with("coll_reduce_algorithm", "two_trees")
                .with("coll_segment_size", "20")
                .seeds(1)
                .run(world -> {
                    Trials trials = new Trials(world, Trials.Style.BLOCKING);
                    trials.broadcast(53);
                    trials.reduce(53);
                });
    }

    /** In base 5, in base 2 on each host, and in base 2 between hosts. */
    @ParameterizedTest
    @CsvSource({"23, 1, 500", "34, 17, 3", "34, 2, 3"})
    void shortBlocksAreForwarded(int ranks, int perHost, int count) {
        Cluster.simulated(ranks)
                .forLongMessages()
                .onHosts(rank -> rank / perHost)
                .with("coll_alltoall_algorithm", perHost == 1 ? "bruck" : "relayed")
                .seeds(1)
                .run(world -> {
                    long before = sends();
                    world.allToAll(new int[ranks * count], count, MPI.INT);
                    assertTrue(sends() - before <= 8);
                    new Trials(world, Trials.Style.BLOCKING).allToAll(count);
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void longMessagesGoRoundARingOfHosts(int placement) {
        Cluster cluster = Cluster.simulated(7).forLongMessages().seeds(1);
        cluster.onHosts(PLACEMENTS.get(placement)).run(world -> {
            Trials trials = new Trials(world, Trials.Style.BLOCKING);
            trials.broadcast(25_001);
            trials.reduce(25_001);
            trials.allReduce(25_001);
            trials.allGather(3_601);
            trials.reduceScatter(3_601);
        });
    }

    /** A flat algorithm would have every rank send as much as any other. */
    @Test
    void onSeveralHostsOnlyLeadersTalkBetweenThem() {
        Cluster.simulated(8)
                .forLongMessages()
                .onHosts(rank -> rank / 2)
                .seeds(1)
                .run(world -> {
                    long before = sends();
                    world.barrier();
                    world.allReduce(new int[1], 1, MPI.INT, MPI.SUM);
                    world.allGather(new int[8], 1, MPI.INT);
                    world.allToAll(new int[8], 1, MPI.INT);
                    world.reduceScatterBlock(new int[8], 1, MPI.INT, MPI.SUM);
                    assertEquals(world.getRank() % 2 == 1, sends() - before <= 5);
                });
    }

    private static long sends() {
        return Cluster.counter("eager_sends") + Cluster.counter("pipelined_sends") + Cluster.counter("direct_sends");
    }

    @ParameterizedTest
    @ValueSource(strings = {"recursive_doubling", "halving_doubling", "ring", "star", "host_aware"})
    void roundingIsTheSameOnEveryRankAndEveryRun(String algorithm) {
        double[][] first = {null};
        Cluster cluster = Cluster.simulated(7).with("coll_allreduce_algorithm", algorithm);
        cluster.with("coll_segment_size", "256")
                .onHosts(rank -> rank % 3)
                .seeds(3)
                .run(world -> {
                    SplittableRandom draw = new SplittableRandom(world.getRank());
                    double[] data = draw.doubles(200)
                            .map(x -> Math.scalb(x - 0.5, draw.nextInt(40)))
                            .toArray();
                    world.allReduce(data, data.length, MPI.DOUBLE, MPI.SUM);
                    if (first[0] == null) {
                        first[0] = data;
                    }
                    assertArrayEquals(first[0], data);
                });
    }

    @ParameterizedTest(name = "{0} ranks")
    @ValueSource(ints = {2, 3, 4})
    void longMessagesTakeTheTablesAlgorithmsInBoundedScratchMemory(int ranks) {
        int count = 300_007;
        Cluster.simulated(ranks)
                .forLongMessages()
                .with("coll_segment_size", "16k")
                .seeds(1)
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
                    world.scan(data.buffer, count, data.type, MPI.MAX);
                    world.reduceScatterBlock(data.buffer, count / ranks, data.type, MPI.MAX);
                    int[] counts = Ints.array(ranks, _ -> count / ranks);
                    world.allToAllv(data.buffer, counts, Ints.array(ranks, i -> i * counts[0]), data.type);
                    assertTrue(Cluster.counter("scratch_bytes") < count * 4 / 2);
                });
    }

    @Test
    void pairsAreNeverCutInTheMiddleAndTiesGoToTheLowerIndex() {
        Cluster.simulated(5).seeds(2).with("coll_allreduce_algorithm", "ring").run(world -> {
            locate(world, MPI.INT2, 8, (buffer, at, value) -> buffer.putInt(at, value));
            locate(world, MPI.SHORT_INT, 8, (buffer, at, value) -> buffer.putShort(at, (short) value));
            locate(world, MPI.FLOAT_INT, 8, (buffer, at, value) -> buffer.putFloat(at, value));
            locate(world, MPI.LONG_INT, 16, (buffer, at, value) -> buffer.putLong(at, value));
            locate(world, MPI.DOUBLE_INT, 16, (buffer, at, value) -> buffer.putDouble(at, value));
        });
    }

    private interface PairValue {
        void put(ByteBuffer buffer, int at, int value);
    }

    private static void locate(Intracomm world, Datatype type, int extent, PairValue value) {
        int count = 23;
        for (Op op : List.of(MPI.MINLOC, MPI.MAXLOC)) {
            int best = op == MPI.MINLOC ? 0 : 2;
            ByteBuffer pairs = MPI.newByteBuffer(extent * count);
            ByteBuffer expected = MPI.newByteBuffer(extent * count);
            for (int i = 0; i < count; i++) {
                value.put(pairs, extent * i, (i + world.getRank()) % 3 - 1);
                pairs.putInt(extent * i + extent / 2, world.getRank());
                value.put(expected, extent * i, best - 1);
                expected.putInt(extent * i + extent / 2, Math.floorMod(best - i, 3));
            }
            world.allReduce(pairs, count, type, op);
            assertEquals(expected, pairs);
        }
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
