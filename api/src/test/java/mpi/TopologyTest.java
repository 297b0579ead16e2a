package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class TopologyTest {
    @Test
    void aGridKnowsItsCoordinatesShiftsAndParts() {
        Cluster.simulated(13).seeds(1).run(world -> {
            int rank = world.getRank();
            CartComm made = world.createCart(new int[] {2, 3, 2}, new boolean[] {false, true, false}, true);
            assertEquals(rank == 12, made.isNull());
            if (rank == 12) {
                return;
            }
            CartComm grid = (CartComm) ((Comm) made).dup();
            int x = rank / 6;
            int y = rank / 2 % 3;
            int z = rank % 2;
            assertEquals(MPI.CART, grid.getTopology());
            assertArrayEquals(new int[] {x, y, z}, grid.getCoords(rank));
            assertEquals(rank, grid.getRank(new int[] {x, y - 6, z}));
            assertEquals(y, grid.getTopo().getCoord(1));
            ShiftParms round = grid.shift(1, -4);
            assertEquals(6 * x + (y + 2) % 3 * 2 + z, round.getRankDest());
            assertEquals(6 * x + (y + 1) % 3 * 2 + z, round.getRankSource());
            assertEquals(x == 0 ? rank + 6 : MPI.PROC_NULL, grid.shift(0, 1).getRankDest());
            assertEquals(MPI.PROC_NULL, grid.shift(0, Integer.MIN_VALUE).getRankSource());
            assertArrayEquals(
                    new int[] {
                        x == 1 ? rank - 6 : MPI.PROC_NULL,
                        x == 0 ? rank + 6 : MPI.PROC_NULL,
                        round.getRankDest(),
                        round.getRankSource(),
                        z == 1 ? rank - 1 : MPI.PROC_NULL,
                        z == 0 ? rank + 1 : MPI.PROC_NULL
                    },
                    grid.state().neighbours.sources());
            Members.expect(grid.sub(new boolean[] {true, false, true}), 2 * y, 2 * y + 1, 2 * y + 6, 2 * y + 7);
            CartParms ring = grid.sub(new boolean[] {false, true, false}).getTopo();
            assertEquals(
                    List.of(1, 3, true, y),
                    List.of(ring.getDimCount(), ring.getDim(0), ring.getPeriod(0), ring.getCoord(0)));
            CartComm point = grid.sub(new boolean[3]);
            Members.expect(point, rank);
            assertEquals(0, point.getRank(new int[0]));
            assertEquals(rank < 5 ? rank : MPI.UNDEFINED, grid.map(new int[] {5}, new boolean[1]));
            assertEquals(MPI.UNDEFINED, grid.split(0, 0).getTopology());
        });
    }

    @MpiTest(ranks = 1)
    void createDimsGivesTheClosestFactors() {
        for (int nodes = 1; nodes <= 400; nodes++) {
            for (int count = 1; count <= 4; count++) {
                int[] dims = dims(nodes, new int[count]);
                assertEquals(nodes, Arrays.stream(dims).reduce(1, (a, b) -> a * b));
                assertArrayEquals(
                        Arrays.stream(dims).map(d -> -d).sorted().map(d -> -d).toArray(), dims);
                assertEquals(leastSpread(nodes, count, 0, nodes), dims[0] - dims[count - 1], nodes + " nodes");
            }
        }
        assertArrayEquals(new int[] {9, 8}, dims(72, 0, 0));
        assertArrayEquals(new int[] {3, 5, 2}, dims(30, 0, 5, 0));
        assertArrayEquals(new int[] {Integer.MAX_VALUE, 1, 1}, dims(Integer.MAX_VALUE, 0, 0, 0));
        assertEquals(19, dims(2_095_133_040, new int[12])[0]);
        assertArrayEquals(Ints.array(1000, i -> i < 30 ? 2 : 1), dims(1 << 30, new int[1000]));
        int[] unfit = {0, 3};
        Errors.expect(MPI.ERR_DIMS, () -> dims(7, unfit), "7 nodes", "[0, 3]");
        assertArrayEquals(new int[] {0, 3}, unfit);
        Errors.expect(MPI.ERR_DIMS, () -> dims(8, 2, 2));
        Errors.expect(MPI.ERR_DIMS, () -> dims(8, -2, 0));
        Errors.expect(MPI.ERR_DIMS, () -> dims(0, 0));
    }

    private static int[] dims(int nodes, int... dims) {
        CartComm.createDims(nodes, dims);
        return dims;
    }

    private static int leastSpread(int rest, int count, int largest, int smallest) {
        if (count == 1) {
            return Math.max(largest, rest) - Math.min(smallest, rest);
        }
        int least = Integer.MAX_VALUE;
        for (int d = 1; d <= rest; d++) {
            if (rest % d == 0) {
                least = Math.min(least, leastSpread(rest / d, count - 1, Math.max(largest, d), Math.min(smallest, d)));
            }
        }
        return least;
    }

    @Test
    void aGraphIsKnownToAllItsNodes() {
        Cluster.simulated(4).seeds(1).run(world -> {
            int[] edges = {1, 1, 0, 0, 1};
            GraphComm made = world.createGraph(new int[] {2, 5, 5}, edges, false);
            Arrays.fill(edges, Ints.POISON);
            assertTrue(world.createGraph(new int[0], new int[0], false).isNull());
            assertEquals(world.getRank() == 3, made.isNull());
            if (!made.isNull()) {
                GraphComm graph = made.iDup();
                graph.getRequest().waitFor();
                Members.expect(graph, 0, 1, 2);
                assertEquals(MPI.GRAPH, graph.getTopology());
                assertArrayEquals(new int[] {0, 0, 1}, graph.getNeighbors(1));
                assertArrayEquals(new int[0], graph.getNeighbors(2));
                GraphParms whole = graph.getDims();
                assertEquals(
                        List.of(3, 2, 5, 1),
                        List.of(whole.getIndexCount(), whole.getIndex(0), whole.getEdgeCount(), whole.getEdge(4)));
                assertEquals(graph.getRank() == 0 ? 0 : MPI.UNDEFINED, graph.map(new int[] {0}, new int[0]));
                Errors.expect(MPI.ERR_TOPOLOGY, graph::getDistGraphNeighbors);
                Errors.expect(MPI.ERR_RANK, () -> graph.getNeighbors(3));
            }
        });
    }

    @Test
    void edgesThatAnyRankGivesReachBothTheirEnds() {
        int ranks = 6;
        // Edge e weighs e, and rank e / 10 gives it; the last two ranks give none.
        int[] from = new Random(1).ints(40, 0, ranks).toArray();
        int[] to = new Random(2).ints(40, 0, ranks).toArray();
        Cluster.simulated(ranks).run(world -> {
            int rank = world.getRank();
            int[] given = IntStream.range(0, 40).filter(e -> e / 10 == rank).toArray();
            GraphComm graph = world.createDistGraph(
                            Ints.array(given.length, i -> from[given[i]]),
                            Ints.array(given.length, _ -> 1),
                            Ints.array(given.length, i -> to[given[i]]),
                            given,
                            MPI.INFO_NULL,
                            true)
                    .dup();
            DistGraphNeighbors edges = graph.getDistGraphNeighbors();
            int[] in = IntStream.range(0, 40).filter(e -> to[e] == rank).toArray();
            int[] out = IntStream.range(0, 40).filter(e -> from[e] == rank).toArray();
            assertTrue(edges.isWeighted());
            assertArrayEquals(in, Ints.array(edges.getInDegree(), edges::getSourceWeight));
            assertArrayEquals(out, Ints.array(edges.getOutDegree(), edges::getDestinationWeight));
            assertArrayEquals(Ints.array(in.length, i -> from[in[i]]), Ints.array(in.length, edges::getSource));
            assertArrayEquals(Ints.array(out.length, i -> to[out[i]]), Ints.array(out.length, edges::getDestination));
            assertEquals(MPI.DIST_GRAPH, graph.getTopology());
            Errors.expect(MPI.ERR_TOPOLOGY, graph::getDims);

            DistGraphNeighbors fan = world.createDistGraph(
                            new int[] {rank}, new int[] {2}, new int[] {5, 0}, MPI.INFO_NULL, false)
                    .getDistGraphNeighbors();
            assertFalse(fan.isWeighted());
            assertArrayEquals(new int[] {5, 0}, Ints.array(fan.getOutDegree(), fan::getDestination));
            assertEquals(rank % 5 == 0 ? ranks : 0, fan.getInDegree());
        });
    }

    @Test
    void adjacentEdgesKeepTheirOrder() {
        Cluster.simulated(2).seeds(1).run(world -> {
            DistGraphNeighbors edges = world.createDistGraphAdjacent(
                            new int[] {1, 0},
                            new int[] {7, 8},
                            new int[] {0, 1},
                            new int[] {9, 6},
                            MPI.INFO_NULL,
                            false)
                    .getDistGraphNeighbors();
            assertEquals(
                    List.of(1, 8, 0, 6),
                    List.of(
                            edges.getSource(0),
                            edges.getSourceWeight(1),
                            edges.getDestination(0),
                            edges.getDestinationWeight(1)));
        });
    }

    @Test
    void badShapesAreRefused() {
        Cluster.simulated(2).seeds(1).run(world -> {
            int[] none = {};
            Errors.expect(
                    MPI.ERR_ARG, () -> world.createCart(new int[] {2, 1 << 30}, new boolean[2], false), "more ranks");
            Errors.expect(MPI.ERR_ARG, () -> world.createCart(new int[] {2, 1}, new boolean[1], false), "periods");
            Errors.expect(MPI.ERR_DIMS, () -> world.createCart(new int[] {0}, new boolean[1], false), "createDims");
            Errors.expect(MPI.ERR_ARG, () -> world.createGraph(new int[] {1, 0}, new int[1], false), "running total");
            Errors.expect(MPI.ERR_ARG, () -> world.createGraph(new int[] {1}, new int[] {1}, false), "node 1");
            Errors.expect(
                    MPI.ERR_ARG,
                    () -> world.createDistGraph(new int[1], new int[] {2}, new int[1], null, false),
                    "destinations");
            Errors.expect(
                    MPI.ERR_ARG,
                    () -> world.createDistGraphAdjacent(new int[] {2}, none, null, false),
                    "sources[0] is 2");
            CartComm line = world.createCart(new int[] {2}, new boolean[1], false);
            Errors.expect(MPI.ERR_ARG, () -> line.getRank(new int[] {2}), "not periodic");
            Errors.expect(MPI.ERR_RANK, () -> line.getCoords(2));
            Errors.expect(MPI.ERR_DIMS, () -> line.shift(1, 1), "direction is 1");
        });
    }
}
