package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import mpi.Trials.Style;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every collective, blocking, non-blocking and persistent, on every kind of communicator. */
class CollectiveFormsTest {
    @ParameterizedTest
    @EnumSource
    void withinAGroup(Style style) {
        for (int ranks : new int[] {1, 2, 5}) {
            // Blocks of 4, 8 and 12 ints end at, and between, the ends of such segments.
            Cluster.simulated(ranks).with("coll_segment_size", "32").seeds(1).run(world -> {
                new Trials(world, style).all(0);
                new Trials(world, style).all(4);
            });
        }
    }

    @Test
    void withMorePeersThanABatch() {
        Cluster.simulated(18).forLongMessages().seeds(1).run(world -> new Trials(world, Style.BLOCKING).all(1));
    }

    @ParameterizedTest
    @EnumSource
    void betweenGroups(Style style) {
        for (int[] sizes : new int[][] {{1, 1}, {1, 3}, {4, 3}}) {
            Cluster.simulated(sizes[0] + sizes[1])
                    .with("coll_segment_size", "20")
                    .seeds(1)
                    .run(world -> {
                        boolean first = world.getRank() < sizes[0];
                        Intercomm inter =
                                world.createIntercomm(world.split(first ? 0 : 1, 0), 0, first ? sizes[0] : 0, 0);
                        new Trials(inter, style, first).all(0);
                        new Trials(inter, style, first).all(7);
                        Errors.expect(MPI.ERR_ARG, () -> inter.allReduce(new int[1], 1, MPI.INT, MPI.SUM), "in place");
                        Errors.expect(MPI.ERR_ARG, () -> inter.allGather(new int[9], 1, MPI.INT), "in place");
                    });
        }
    }

    /** The neighbours in the first dimension are the same rank, in the second this rank, and in the third missing. */
    @ParameterizedTest
    @EnumSource
    void onAGrid(Style style) {
        Cluster.simulated(6).seeds(1).run(world -> {
            CartComm grid = world.createCart(new int[] {2, 1, 3}, new boolean[] {true, true, false}, false);
            int[] sources = Ints.array(
                    6, block -> grid.shift(block / 2, block % 2 == 0 ? 1 : -1).getRankSource());
            amongNeighbours(new Trials(grid, style), sources, 6, block -> block ^ 1);
        });
    }

    /** Rank 0 sends twice to rank 1 and once to rank 2, which sends to rank 1 too. Rank 3 has no neighbours. */
    @ParameterizedTest
    @EnumSource
    void onADirectedGraph(Style style) {
        int[][] sources = {{}, {0, 2, 0}, {0}, {}};
        int[][] destinations = {{1, 2, 1}, {}, {1}, {}};
        int[][] sendersBlocks = {{}, {0, 0, 2}, {1}, {}};
        Cluster.simulated(4).seeds(1).run(world -> {
            int rank = world.getRank();
            GraphComm graph = world.createDistGraphAdjacent(sources[rank], destinations[rank], MPI.INFO_NULL, false);
            amongNeighbours(
                    new Trials(graph, style),
                    sources[rank],
                    destinations[rank].length,
                    block -> sendersBlocks[rank][block]);
        });
    }

    private static void amongNeighbours(Trials trials, int[] sources, int destinations, IntUnaryOperator sendersBlock) {
        int count = 5;
        IntBinaryOperator same = (block, i) -> sources[block] < 0 ? Ints.POISON : Trials.value(sources[block], i);
        IntBinaryOperator each = (block, i) -> same.applyAsInt(block, sendersBlock.applyAsInt(block) * count + i);
        Ints in = trials.own(count * Math.max(1, destinations));
        Ints out = trials.blank(count * sources.length);
        trials.call("neighborAllGather", in.buffer, count, in.type, out.buffer, count, out.type);
        out.expect("neighborAllGather", i -> same.applyAsInt(i / count, i % count));
        trials.call("neighborAllToAll", in.buffer, count, in.type, out.buffer, count, out.type);
        out.expect("neighborAllToAll", i -> each.applyAsInt(i / count, i % count));

        Ragged shape = new Ragged(sources.length, _ -> count);
        Ragged sent = new Ragged(destinations, _ -> count);
        Arrays.setAll(sent.places, block -> block * count);
        out = trials.blank(shape.length);
        trials.call("neighborAllGatherv", in.buffer, count, in.type, out.buffer, shape.counts, shape.places, out.type);
        out.expect("neighborAllGatherv", shape.filled(same));
        trials.call(
                "neighborAllToAllv",
                in.buffer,
                sent.counts,
                sent.places,
                in.type,
                out.buffer,
                shape.counts,
                shape.places,
                out.type);
        out.expect("neighborAllToAllv", shape.filled(each));
        out = trials.blank(shape.length);
        trials.call(
                "neighborAllToAllw",
                in.buffer,
                sent.counts,
                sent.bytes(in),
                sent.types(in),
                out.buffer,
                shape.counts,
                shape.bytes(out),
                shape.types(out));
        out.expect("neighborAllToAllw", shape.filled(each));
    }

    @Test
    void persistentCallsStartAgainInAnyOrderAmongOthers() {
        Cluster.simulated(4).with("coll_segment_size", "16").run(world -> {
            int rank = world.getRank();
            int[][] data = new int[3][12];
            Prequest[] requests = {
                world.allReduceInit(data[0], 12, MPI.INT, MPI.SUM, MPI.INFO_NULL),
                world.allReduceInit(data[1], 12, MPI.INT, MPI.MAX, null),
                world.allToAllInit(data[2], 3, MPI.INT, data[2], 3, MPI.INT, null)
            };
            for (int round = 0; round < 3; round++) {
                int base = 10 * round;
                for (int i = 0; i < 3; i++) {
                    Arrays.fill(data[(rank + i) % 3], base + rank);
                    requests[(rank + i) % 3].start();
                }
                Request barrier = world.iBarrier();
                Request.waitAll(requests);
                barrier.waitFor();
                assertArrayEquals(Ints.array(12, _ -> 4 * base + 6), data[0]);
                assertArrayEquals(Ints.array(12, _ -> base + 3), data[1]);
                assertArrayEquals(Ints.array(12, i -> base + i / 3), data[2]);
            }
        });
    }

    @Test
    void oneArrayMayBeBothBuffersOnAnyRanks() {
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            IntUnaryOperator own = i -> 100 * rank + i;
            int[] a = Ints.array(6, own);
            world.allGather(a, 2, MPI.INT, a, 2, MPI.INT);
            assertArrayEquals(new int[] {0, 1, 100, 101, 200, 201}, a);

            a = Ints.array(6, own);
            world.gather(a, 2, MPI.INT, a, 2, MPI.INT, 2);
            assertArrayEquals(rank == 2 ? new int[] {0, 1, 100, 101, 200, 201} : Ints.array(6, own), a);

            a = Ints.array(6, own);
            world.scatter(a, 2, MPI.INT, a, 2, MPI.INT, 1);
            assertArrayEquals(Ints.array(6, i -> i < 2 ? 100 + 2 * rank + i : own.applyAsInt(i)), a);

            a = Ints.array(6, own);
            world.allToAll(rank == 1 ? a.clone() : a, 2, MPI.INT, a, 2, MPI.INT);
            assertArrayEquals(Ints.array(6, i -> i / 2 * 100 + 2 * rank + i % 2), a);

            a = Ints.array(6, own);
            int[] twos = {2, 2, 2};
            world.allToAllv(a, twos, new int[] {0, 2, 4}, MPI.INT, a, twos, new int[] {4, 2, 0}, MPI.INT);
            assertArrayEquals(Ints.array(6, i -> (2 - i / 2) * 100 + 2 * rank + i % 2), a);

            a = Ints.array(6, own);
            world.reduceScatter(a, a, twos, MPI.INT, MPI.SUM);
            assertArrayEquals(Ints.array(6, i -> i < 2 ? 300 + 3 * (2 * rank + i) : own.applyAsInt(i)), a);
        });
    }

    /** The buffer is a sparse file, of which two pages are touched. */
    @Test
    void aBlockMayLieBeyondTwoGibibytes() {
        Cluster.simulated(2).seeds(1).run(world -> {
            Datatype wide = Datatype.createResized(MPI.BYTE, 0, 1 << 30);
            wide.commit();
            Path file = Files.createTempFile("verba", "sparse");
            try (Arena arena = Arena.ofShared();
                    var channel = FileChannel.open(
                            file,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE)) {
                MemorySegment row = channel.map(FileChannel.MapMode.READ_WRITE, 0, (5L << 30) + 1, arena);
                byte[] own = {(byte) (7 + world.getRank())};
                world.allGatherv(own, 1, MPI.BYTE, row, new int[] {1, 1}, new int[] {5, 3}, wide);
                assertEquals(7, row.get(ValueLayout.JAVA_BYTE, 5L << 30));
                assertEquals(8, row.get(ValueLayout.JAVA_BYTE, 3L << 30));
            }
        });
    }

    @Test
    void badArgumentsAreRefusedBeforeAByteMoves() {
        Cluster.simulated(2).seeds(1).run(world -> {
            int[] two = new int[2];
            int[] ones = {1, 1};
            int other = 1 - world.getRank();
            Errors.expect(MPI.ERR_COUNT, () -> world.allGatherv(two, new int[1], two, MPI.INT), "length 1", "2 blocks");
            Errors.expect(MPI.ERR_COUNT, () -> world.allToAllv(two, new int[] {1, -3}, two, MPI.INT), "block 1 is -3");
            Errors.expect(MPI.ERR_ARG, () -> world.allGatherv(two, ones, null, MPI.INT), "displacements is null");
            Errors.expect(MPI.ERR_BUFFER, () -> world.allGatherv(two, ones, new int[] {0, 2}, MPI.INT), "needs 12");
            Errors.expect(MPI.ERR_BUFFER, () -> world.allGatherv(two, ones, new int[] {-1, 0}, MPI.INT), "-4");
            Errors.expect(MPI.ERR_TYPE, () -> world.allToAllw(two, ones, two, new Datatype[2]));
            Errors.expect(MPI.ERR_BUFFER, () -> world.reduceScatter(two, new int[] {2, 1}, MPI.INT, MPI.SUM));
            Errors.expect(MPI.ERR_ROOT, () -> world.gather(two, 1, MPI.INT, MPI.ROOT));
            Errors.expect(MPI.ERR_ROOT, () -> world.scatter(two, 1, MPI.INT, MPI.PROC_NULL));
            Errors.expect(MPI.ERR_ARG, () -> world.gatherv(two, ones, two, MPI.INT, other), "for the root");
            Errors.expect(MPI.ERR_ARG, () -> world.scatterv(two, 1, MPI.INT, 1 - other), "is the root");
            Errors.expect(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(two, 1, MPI.INT, ones, 1, MPI.INT));
            world.barrier();
        });
    }

    @Test
    void aScatterThatIsTooLongWritesNothingPastTheCount() {
        Cluster.simulated(2).run(world -> {
            int[] row = {1, 2, 3, 4};
            int[] got = new int[3];
            world.scatter(row, 1, MPI.INT, got, 1, MPI.INT, 0);
            assertArrayEquals(new int[] {1 + world.getRank(), 0, 0}, got);
            Errors.expect(MPI.ERR_TRUNCATE, () -> world.scatter(row, 2, MPI.INT, got, 1, MPI.INT, 0), "8 bytes");
            assertEquals(0, got[1]);
        });
    }

    @Test
    void disagreementsEndTheJob() {
        Errors.expectAbort(
                MPI.ERR_OTHER,
                Cluster.simulated(2),
                world -> {
                    if (world.getRank() == 0) {
                        world.scatter(new int[2], 1, MPI.INT, 0);
                    } else {
                        world.iScan(new int[1], 1, MPI.INT, MPI.SUM).waitFor();
                    }
                },
                "called scan where rank 0",
                "scatter");
        Errors.expectAbort(
                MPI.ERR_OTHER,
                Cluster.simulated(2).with("coll_segment_size", "16"),
                world -> {
                    int[] counts = world.getRank() == 0 ? new int[] {0, 9} : new int[] {2, 0};
                    try {
                        world.allToAllv(new int[9], counts, new int[2], MPI.INT);
                    } catch (MPIException first) {
                        assertEquals(MPI.ERR_TRUNCATE, first.getErrorClass());
                    }
                },
                "allToAllv",
                "sizes");
    }
}
