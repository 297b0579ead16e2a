package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spans over nested arrays, and over boxes within them. */
class NestedArrayTest {
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

    private record Cell(Object row, int index) {}

    /** {@return the cells of a box, in row-major order} */
    private static List<Cell> cells(Object array, int depth, int[] starts, int[] sizes) {
        List<Cell> cells = new ArrayList<>();
        for (int i = starts[depth]; i < starts[depth] + sizes[depth]; i++) {
            cells.addAll(
                    depth == sizes.length - 1
                            ? List.of(new Cell(array, i))
                            : cells(Array.get(array, i), depth + 1, starts, sizes));
        }
        return cells;
    }

    private static Object[] filled(Class<?> element, int[] shape, long seed) {
        Object[] array = (Object[]) Array.newInstance(element, shape);
        SplittableRandom random = new SplittableRandom(seed);
        for (Cell cell : cells(array, 0, new int[shape.length], shape)) {
            Object value = switch (element.getName()) {
                case "boolean" -> random.nextBoolean();
                case "byte" -> (byte) random.nextInt();
                case "short" -> (short) random.nextInt();
                case "char" -> (char) random.nextInt();
                case "int" -> random.nextInt();
                default -> random.nextLong();
            };
            Array.set(cell.row, cell.index, value);
        }
        return array;
    }

    private static int[][] matrix(int rows, int columns, IntBinaryOperator value) {
        return IntStream.range(0, rows)
                .mapToObj(i -> Ints.array(columns, j -> value.applyAsInt(i, j)))
                .toArray(int[][]::new);
    }

    private static Span box(Object[] matrix, int row, int column, int rows, int columns) {
        return Span.of(matrix, new int[] {row, column}, new int[] {rows, columns});
    }

    @Test
    void anyBoxOfAnyPrimitiveArrivesInAnotherAndLeavesTheRestAlone() {
        Cluster.simulated(2).run(world -> {
            SplittableRandom random = new SplittableRandom(5);
            int rank = world.getRank();
            for (int trial = 0; trial < 96; trial++) {
                Class<?> element = PRIMITIVES.get(trial % PRIMITIVES.size());
                int[] sizes = random.ints(2 + trial % 3, 1, 8).toArray();
                int[] turned = Ints.array(sizes.length, d -> sizes[(d + 1) % sizes.length]);
                int[] from = random.ints(sizes.length, 0, 3).toArray();
                int[] to = random.ints(sizes.length, 0, 3).toArray();
                int[] sentShape = Ints.array(sizes.length, d -> from[d] + sizes[d] + random.nextInt(2));
                int[] gotShape = Ints.array(sizes.length, d -> to[d] + turned[d] + random.nextInt(2));
                Object[] got = filled(element, gotShape, -1);
                world.sendRecv(
                        Span.of(filled(element, sentShape, rank), from, sizes),
                        1 - rank,
                        0,
                        Span.of(got, to, turned),
                        1 - rank,
                        0);

                Object[] expected = filled(element, gotShape, -1);
                List<Cell> sources = cells(filled(element, sentShape, 1 - rank), 0, from, sizes);
                List<Cell> targets = cells(expected, 0, to, turned);
                for (int i = 0; i < sources.size(); i++) {
                    Cell source = sources.get(i);
                    Array.set(targets.get(i).row, targets.get(i).index, Array.get(source.row, source.index));
                }
                assertTrue(Objects.deepEquals(expected, got), element + Arrays.toString(sizes));
            }
        });
    }

    @Test
    void aDatatypeSeesANestedArrayAsAFlatOne() {
        Cluster.simulated(1).run(world -> {
            int[] shape = {5, 4, 6};
            Object[] cube = filled(int.class, shape, 1);
            int[] flat = new int[120];
            world.sendRecv(Span.of(cube), 0, 0, Span.of(flat), 0, 0);
            assertEquals(((int[][][]) cube)[4][1][3], flat[4 * 24 + 6 + 3]);
            for (int stride : new int[] {5, 6, 12, 18, 24, 30, 54, -6}) {
                for (int length : new int[] {1, 3, 5}) {
                    int count = 100 / Math.abs(stride);
                    int from = stride < 0 ? 110 : 2;
                    Datatype type = TestFiles.committed(Datatype.createVector(count, length, stride, MPI.INT));
                    int[] expected = new int[count * length];
                    int[] got = new int[count * length];
                    world.sendRecv(Span.of(flat, from, 1, type), 0, 0, Span.of(expected), 0, 0);
                    world.sendRecv(Span.of(cube, from, 1, type), 0, 0, Span.of(got), 0, 0);
                    assertArrayEquals(expected, got, length + " every " + stride);
                }
            }
        });
    }

    @Test
    void collectivesDivideAndReduceTheElements() {
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            int[][] own = new int[2][5];
            world.scatter(Span.of(rank == 1 ? matrix(6, 5, (i, j) -> 10 * i + j) : null), Span.of(own), 1);
            assertArrayEquals(matrix(2, 5, (i, j) -> 20 * rank + 10 * i + j), own);

            int[][] all = new int[3][2];
            world.allGather(box(own, 0, 4, 2, 1), Span.of(all));
            assertArrayEquals(matrix(3, 2, (i, j) -> 20 * i + 10 * j + 4), all);

            int[] sums = new int[10];
            world.allReduce(Span.of(own), Span.of(sums), MPI.SUM);
            assertArrayEquals(Ints.array(10, n -> 60 + 30 * (n / 5) + 3 * (n % 5)), sums);
            world.allReduce(box(own, 0, 1, 2, 3), MPI.MAX);
            assertArrayEquals(matrix(2, 5, (i, j) -> 20 * (j % 4 == 0 ? rank : 2) + 10 * i + j), own);

            byte[][] signed = {{(byte) (rank - 1)}, {(byte) -rank}};
            world.allReduce(Span.of(signed), MPI.MIN);
            assertArrayEquals(new byte[][] {{-1}, {-2}}, signed);
        });
    }

    @Test
    void spansThatShareRowsGiveWhatSeparateOnesWould() {
        Cluster.simulated(3).seeds(6).run(world -> {
            int rank = world.getRank();
            IntBinaryOperator start = (i, j) -> 1000 * rank + 30 * i + j;
            int[][] a = matrix(30, 30, start);
            world.allReduce(box(a, 0, 0, 30, 1), box(a, 0, 0, 1, 30), MPI.SUM);
            assertArrayEquals(matrix(30, 30, (i, j) -> i == 0 ? 3000 + 90 * j : start.applyAsInt(i, j)), a);

            a = matrix(30, 30, start);
            world.allToAll(Span.of(a), Span.of(a.clone()));
            assertArrayEquals(matrix(30, 30, (i, j) -> 1000 * (i / 10) + 30 * (10 * rank + i % 10) + j), a);

            a = matrix(3, 30, start);
            world.allGather(Span.of(a[0]), Span.of(a));
            assertArrayEquals(matrix(3, 30, (i, j) -> 1000 * i + j), a);

            a = matrix(30, 30, start);
            world.sendRecvReplace(box(a, 0, 2, 30, 1), (rank + 1) % 3, 0, (rank + 2) % 3, 0);
            assertArrayEquals(matrix(30, 30, (i, j) -> 1000 * (j == 2 ? (rank + 2) % 3 : rank) + 30 * i + j), a);
        });
    }

    @Test
    void filesAndWindowsTakeBoxes(@TempDir Path folder) {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            int[][] own = matrix(5, 4, (i, j) -> 4 * (i - 1) + 2 * rank + j - 1);
            try (File file = TestFiles.scratch(world, folder)) {
                Datatype half = Datatype.createSubarray(
                        new int[] {3, 4}, new int[] {3, 2}, new int[] {0, 2 * rank}, MPI.ORDER_C, MPI.INT);
                file.setView(0, MPI.INT, TestFiles.committed(half), "external32");
                file.writeAll(box(own, 1, 1, 3, 2));
                assertArrayEquals(Ints.array(12, n -> n), TestFiles.ints(world, folder, ByteOrder.BIG_ENDIAN));
                int[][] back = new int[3][2];
                file.readAt(0, Span.of(back));
                assertArrayEquals(matrix(3, 2, (i, j) -> 4 * i + 2 * rank + j), back);
            }
            int[][] exposed = matrix(2, 3, (_, _) -> 100);
            try (Win win = new Win(Span.of(exposed), MPI.INFO_NULL, world)) {
                win.fence(0);
                win.accumulate(box(own, 1, 1, 3, 2), 1 - rank, 0, MPI.SUM);
                win.fence(0);
            }
            assertArrayEquals(
                    matrix(2, 3, (i, j) -> 100 + 4 * ((3 * i + j) / 2) + 2 * (1 - rank) + (3 * i + j) % 2), exposed);
        });
    }

    @Test
    void aSpanFollowsRowsThatAreExchanged() {
        Cluster.simulated(1).seeds(1).run(world -> {
            int[][] a = {{1, 2}, {3, 4}};
            Span span = Span.of(a);
            a[0] = new int[] {5, 6};
            int[] got = new int[3];
            world.sendRecv(span.slice(0, 3), 0, 0, Span.of(got), 0, 0);
            assertArrayEquals(new int[] {5, 6, 3}, got);
        });
    }

    @Test
    void aRaggedArrayIsRefusedWithItsRow() {
        Cluster.simulated(1).seeds(1).run(world -> {
            double[][][] cube = new double[3][4][5];
            cube[2][1] = new double[6];
            expect(MPI.ERR_BUFFER, () -> world.send(Span.of(cube), 0, 0), "row [2][1] has length 6", "[0][0] has 5");
            Span corner = Span.of(cube, new int[] {1, 1, 0}, new int[] {2, 1, 1});
            expect(MPI.ERR_BUFFER, () -> world.bcast(corner, 0), "double[][][]", "row [2][1]");
            cube[1] = new double[3][5];
            expect(MPI.ERR_BUFFER, () -> world.recv(Span.of(cube), 0, 0), "row [1] has length 3");
            cube[0][3] = null;
            expect(MPI.ERR_BUFFER, () -> world.allReduce(Span.of(cube), MPI.SUM), "row [0][3] is null");
            expect(MPI.ERR_BUFFER, () -> world.send(Span.of(new int[2][2], 5, MPI.INT), 0, 0), "has 16 bytes");
            assertEquals(
                    0, Span.of(new int[0][]).count() + Span.of(new int[3][0][2]).count());
        });
        refused(IllegalArgumentException.class, () -> Span.of(new int[][] {{}, {1}}), "row [1] has length 1");
        refused(IllegalArgumentException.class, () -> Span.of(new int[2][]), "row [0] is null");
        refused(IllegalArgumentException.class, () -> box(new int[][] {{1}, {2, 3}}, 1, 1, 1, 1), "row [1]");
        refused(IllegalArgumentException.class, () -> Span.of(new Double[2][2]), "Double[][]");
        refused(IllegalArgumentException.class, () -> box(new int[1][1][1], 0, 0, 1, 1), "3 dimensions");
        refused(IndexOutOfBoundsException.class, () -> box(new int[3][4], 1, 2, 2, 3), "[3, 4]");
        refused(IndexOutOfBoundsException.class, () -> box(new int[3][4], 0, 0, -1, -1), "[-1, -1]");
    }

    private static void refused(Class<? extends RuntimeException> kind, Runnable step, String words) {
        String message = assertThrows(kind, step::run).getMessage();
        assertTrue(message.contains(words), message);
    }
}
