package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Groups of a simulated square grid of processes. Sizes are measured as the heap that many copies keep alive. */
class SparseGroupTest {
    private static final int COPIES = 8000;

    private static final class Square {
        final int side;
        final int size;

        Square(int side) {
            this.side = side;
            this.size = side * side;
        }

        Group world() {
            return new Group(dev.verba.engine.group.ProcessGroup.range(0, size), 0, null);
        }

        Group evens() {
            return world().rangeIncl(new int[][] {{0, size - 1, 2}});
        }

        Group row() {
            return world().rangeIncl(new int[][] {{7 * side, 8 * side - 1, 1}});
        }

        Group column() {
            return world().rangeIncl(new int[][] {{4, size - 1, side}});
        }

        List<Supplier<Group>> shapes() {
            return List.of(this::world, this::evens, this::row, this::column);
        }

        /** {@return the union, intersection and difference of every two shapes} */
        List<Group> combinations() {
            List<Group> all = new ArrayList<>();
            List<Group> shapes = shapes().stream().map(Supplier::get).toList();
            for (Group one : shapes) {
                for (Group other : shapes) {
                    all.addAll(List.of(
                            Group.union(one, other), Group.intersection(one, other), Group.difference(one, other)));
                }
            }
            return all;
        }
    }

    private static long bytesEach(int copies, Supplier<?> make) {
        Object[] kept = new Object[copies];
        Arrays.setAll(kept, _ -> make.get());
        // Measured by letting go of them, since the heap hardly changes otherwise in between.
        long with = liveBytes();
        Arrays.fill(kept, null);
        try {
            return (with - liveBytes()) / copies;
        } finally {
            Reference.reachabilityFence(kept);
        }
    }

    /** The serial collector, which a small machine gets, leaves some dead objects in three collections out of four. */
    private static long liveBytes() {
        boolean serial = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .anyMatch(collector -> collector.getName().equals("MarkSweepCompact"));
        long least = Long.MAX_VALUE;
        for (int left = serial ? 4 : 1; left > 0; left--) {
            System.gc();
            least = Math.min(
                    least,
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }

    private static void expectBytes(long least, long below, long measured, String what) {
        System.out.println(what + ": " + measured + " bytes");
        assertTrue(measured >= least && measured < below, what + " takes " + measured + " bytes");
    }

    @Test
    void regularGroupsOfAMillionProcessesStaySmall() {
        Cluster.simulated(1).seeds(1).run(_ -> {
            Square grid = new Square(1000);
            for (Supplier<Group> shape : grid.shapes()) {
                expectBytes(
                        0,
                        200,
                        bytesEach(COPIES, shape),
                        "a group of " + shape.get().getSize());
            }
            expectBytes(0, 48 * 200, bytesEach(COPIES / 10, grid::combinations), "their 48 combinations");
            int[] shuffled =
                    new Random(1).ints(0, grid.size).distinct().limit(1000).toArray();
            expectBytes(
                    3000, 8000, bytesEach(COPIES / 10, () -> grid.world().incl(shuffled)), "1,000 ranks in any order");
        });
    }

    /** Work in proportion to this world would take hours. */
    @Test
    void operationsDoNotVisitTheMembers() {
        Cluster.simulated(1).seeds(1).run(_ -> {
            Square grid = new Square(46_000);
            for (int i = 0; i < 100; i++) {
                Group odds = Group.difference(grid.world(), grid.evens());
                assertEquals(MPI.IDENT, Group.compare(odds, grid.world().rangeIncl(new int[][] {{1, grid.size - 1, 2}
                })));
                assertEquals(MPI.SIMILAR, Group.compare(grid.world(), Group.union(odds, grid.evens())));
                assertEquals(
                        MPI.IDENT,
                        Group.compare(grid.world(), Group.intersection(grid.world(), Group.union(odds, grid.evens()))));
                assertEquals(MPI.UNEQUAL, Group.compare(grid.row(), grid.column()));
                assertArrayEquals(
                        new int[] {MPI.UNDEFINED, 7},
                        Group.translateRanks(grid.row(), new int[] {3, 4}, grid.column()));
                Group rest = Group.difference(grid.world(), grid.column());
                assertArrayEquals(
                        new int[] {rest.getSize() - 1},
                        Group.translateRanks(grid.world(), new int[] {grid.size - 1}, rest));
                assertEquals(
                        grid.size - 3, grid.world().excl(new int[] {9, 1, 500}).getSize());
                assertEquals(
                        List.of(grid.size / 2 + grid.side / 2, grid.side / 2, grid.size / 2 - grid.side / 2),
                        grid.combinations().subList(18, 21).stream()
                                .map(Group::getSize)
                                .toList());
            }
        });
    }

    @Test
    void anUnusedCommunicatorTakesUnderAKibibyte() {
        Cluster.simulated(1).seeds(1).run(world -> {
            expectBytes(64, 1024, bytesEach(COPIES, world::dup), "a duplicate");
            expectBytes(
                    64,
                    1024,
                    bytesEach(COPIES, () -> world.createCart(new int[] {1, 1, 1}, new boolean[3], false)),
                    "a grid");
        });
    }
}
